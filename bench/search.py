"""The exhaustive search: beside SPIN, on two cores, and over the whole catalogue."""
import re
import tempfile
from pathlib import Path

from measure import in_turn, row, run

TREE = "asynet explore spanning-tree --timeout 800s --json"
# The target was set for the catalogue without these.
NEWER = {"hirschberg-sinclair", "bellman-ford", "ghs", "two-phase-commit", "raft", "swim"}


def promela(nodes: int) -> str:
    """spanning-tree on a complete graph, as lean as SPIN can have it: a bit a link, and a delivery in one step."""
    links = [(sender, receiver) for sender in range(nodes) for receiver in range(nodes) if sender != receiver]
    text = f"#define NOBODY 255\nbyte parent[{nodes}] = NOBODY;\n"
    text += "".join(f"bit search{sender}to{receiver} = {int(sender == 0)};\n" for sender, receiver in links)
    text += "active proctype deliveries() {\n  do\n"
    for sender, receiver in links:
        actions = [f"search{sender}to{receiver} = 0"]
        if receiver != 0:
            joins = [f"parent[{receiver}] = {sender}"]
            joins += [f"search{receiver}to{other} = 1" for other in range(nodes) if other not in (sender, receiver)]
            actions.append(f"if :: parent[{receiver}] == NOBODY -> {'; '.join(joins)} :: else -> skip fi")
        text += f"  :: d_step {{ search{sender}to{receiver} -> {'; '.join(actions)} }}\n"
    spans = " && ".join(f"parent[{node}] != NOBODY" for node in range(1, nodes))
    return text + f"  :: timeout -> break\n  od;\n  assert({spans})\n}}\n"


def beside_spin() -> None:
    """SPIN's time leaves out generating and compiling its verifier. Its hash table is made to fit."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tree.pml").write_text(promela(5))
        run(f"env -C {folder} spin -a tree.pml")
        run(f"env -C {folder} gcc -O3 -DSAFETY -DNOFAIR -w -o pan pan.c")
        ours, unreduced, spin = in_turn([f"{TREE} -t complete:5 --jobs 1",
                                         f"{TREE} -t complete:5 --jobs 1 --no-reduction", f"{folder}/pan -w20"], 5)
    stored = int(re.findall(r"(\d+) states, stored", spin.output)[0])
    if "errors: 0" not in spin.output or abs(stored / unreduced.json()["states"] - 1) > 0.01:
        raise SystemExit("SPIN did not search the same states")
    if not ours.json()["outcomes"] == unreduced.json()["outcomes"] == 125:
        raise SystemExit("the search did not find Cayley's 125 trees")
    row("complete:5 on one core, times faster than SPIN",
        f"asynet {ours.seconds:.3g} s, {ours.json()['states']:,} states; SPIN {spin.seconds:.3g} s, {stored:,}",
        spin.seconds / ours.seconds, at_least=5)
    print(f"  with --no-reduction: {unreduced.seconds:.3g} s, {unreduced.json()['states']:,} states, "
          f"{spin.seconds / unreduced.seconds:.2f} times SPIN's speed")


def explore() -> None:
    beside_spin()
    six, = in_turn([f"{TREE} -t complete:6"], 3)
    if six.json()["outcomes"] != 1296:
        raise SystemExit("the search did not find Cayley's 1,296 trees")
    row("complete:6 to the end, s", f"1,296 trees, {six.json()['states']:,} states", six.seconds, at_most=600)
    for options in "-t complete:7", "-t complete:5 --no-reduction":
        one, two = in_turn([f"{TREE} {options} --jobs {jobs}" for jobs in (1, 2)], 3)
        if not one.json()["exhaustive"] or one.json()["outcomes"] != two.json()["outcomes"]:
            raise SystemExit("one core and two did not come to the same end")
        row(f"{options[3:]}, two cores over one", f"s: {one.seconds:.3g} and {two.seconds:.3g}; "
            f"states: {one.json()['states']:,} and {two.json()['states']:,}", one.seconds / two.seconds, at_least=1.6)


def proofs() -> None:
    """Every algorithm with no option at all."""
    names = [algorithm["name"] for algorithm in run("asynet list --json").json()]
    proved = set()
    for name in names:
        outcome = run(f"asynet explore {name} --json")
        result = outcome.json()
        if result["exhaustive"]:
            proved.add(name)
        print(f"  {name:<22} {result['fixed']['topology']:<14} {outcome.seconds:5.2f} s {result['states']:>11,} states"
              f"  {'to the end' if result['exhaustive'] else result['shortfall']}", flush=True)
    row(f"searched to the end, of {len(set(names) - NEWER)}", f"with the newer ones, {len(proved)} of {len(names)}",
        len(proved - NEWER), at_least=24)
