"""Whether a cost outgrows its job: every algorithm, some hard cases, and the wait for --timeout and SIGTERM.

Times are processor times. Starting the program would hide their growth, so that is measured and taken off."""
import os
import shlex
import subprocess
import tempfile
import time
from typing import NamedTuple

from measure import Figure, Outcome, in_turn, row, run

ROUNDS = 5
TINY = 6  # a size at which a run is all start-up
LEAST_SECONDS = 0.01  # a shorter run is lost in the noise of starting
LEAST_MEGABYTES = 1.0
WITH_VECTORS = {"logical-clocks", "causal-multicast"}  # each of their messages carries n counters, and is n of work


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def net_costs(command: str, tiny: int, sizes: tuple[int, int]) -> list[Cost]:
    start, *outcomes = in_turn([command.format(size) for size in (tiny, *sizes)], ROUNDS)
    return [Cost(outcome.processor_seconds - float(start.processor_seconds),
                 max(float(outcome.megabytes - start.megabytes), LEAST_MEGABYTES)) for outcome in outcomes]


def work_of(outcome: Outcome) -> int:
    result = outcome.json()
    topology = result["topology"]
    return int(result["messages"] + result["overhead_messages"] + topology["nodes"] + topology["links"])


def choose_sizes(command: str) -> dict[int, int]:
    """The first size that takes long enough to measure, and the first with ten times its work; each with its work."""
    start, = in_turn([f"{command.format(TINY)} --summary"], 3)
    chosen: dict[int, int] = {}
    size = TINY
    while len(chosen) < 2:
        size += size // 2
        outcome = run(f"{command.format(size)} --summary")
        if (work_of(outcome) >= 10 * max(chosen.values()) if chosen
                else outcome.processor_seconds - start.processor_seconds >= LEAST_SECONDS):
            chosen[size] = work_of(outcome)
    return chosen


def grow(name: str, options: str, sizes: tuple[int, ...] = ()) -> None:
    """Time and memory for each message, node or link, at the larger size over the smaller. A quadratic cost gives 10,
    and the limits leave room for caches, and for arrays that double."""
    command = f"asynet run {name} {options} --net sim"
    works = {size: work_of(run(f"{command.format(size)} --summary")) for size in sizes} or choose_sizes(command)
    (small, small_work), (large, large_work) = works.items()
    before, after = net_costs(command, TINY, (small, large))
    factor = large_work / small_work * (large / small if name in WITH_VECTORS and "-t" in options.split() else 1)
    row(f"{name}, time", f"{options.format(f'{small}..{large}')}: {factor:.0f} times the work, in "
        f"{float(after.seconds):.2f} s", after.seconds / before.seconds / factor, at_most=2.5)
    row("  memory", f"{after.megabytes:.0f} MB", after.megabytes / before.megabytes / factor, at_most=2)


FAMILIES = {
    # The search for the default diameter is quadratic up to its budget, and `costs` times that.
    "-t regular:{},4 --set diameter=20": "floodmax opt-floodmax async-floodmax",
    "-t regular:{},4": "sync-bfs aggregate broadcast async-opt-floodmax "
    "spanning-tree tree-broadcast bcast-ack async-bfs layered-bfs bellman-ford ghs gossip snapshot push-sum "
    "bfs-election diameter bcast-ack-election logical-clocks",
    "-t star:{}": "clock-sync spanning-tree bcast-ack layered-bfs",
    "-t star:{} --snapshot 10ms": "spanning-tree tree-broadcast bcast-ack async-bfs layered-bfs async-floodmax",
    "-t ring:{}": "token-mutex ring-election hirschberg-sinclair spanning-tree",
    "-t complete:{}": "reliable-multicast causal-multicast total-order-multicast ricart-agrawala bully sync-consensus "
    "paxos ben-or byzantine-agreement two-phase-commit swim shared-memory kv-store raft",
    "--set operations={}": "shared-memory kv-store raft",
    "--set multicasts={}": "reliable-multicast causal-multicast total-order-multicast",
    "-t star:{} --json": "tree-broadcast",
    "-t star:{} --trace /dev/null": "tree-broadcast",
}


def growth() -> None:
    covered = {name for names in FAMILIES.values() for name in names.split()}
    if left_out := {entry["name"] for entry in run("asynet list --json").json()} - covered:
        raise SystemExit(f"growth has no network for {', '.join(left_out)}")
    for options, names in FAMILIES.items():
        for name in names.split():
            grow(name, options)
    grow("tree-broadcast", "-t star:{} --html /dev/null", (240, 2400))
    grow("spanning-tree", "-t grid:{}x5 --svg /dev/null", (50, 500))


def tenfold(work: str, options: str, size: int) -> None:
    """With {trace} among the options, the size of the trace is judged too."""
    with tempfile.TemporaryDirectory() as folder:
        command = f"asynet run {options} --net sim --summary".replace("{trace}", f"--trace {folder}/{{0}}")
        before, after = net_costs(command, 2, (size, 10 * size))
        row(f"{work}, time", f"s: {before.seconds:.2g} for {size:,}, and {after.seconds:.2g}",
            after.seconds / before.seconds, at_most=15)
        if "{trace}" in options:
            small, large = (os.path.getsize(f"{folder}/{one}") / 1e6 for one in (size, 10 * size))
            row("  the trace's size", f"MB: {small:.3g}, and {large:.3g}", large / small, at_most=15)


def seconds_late(command: str, by_signal: bool) -> float:
    """From the limit of one second, or a SIGTERM at that time, until the process is gone."""
    began = time.perf_counter()
    with subprocess.Popen(shlex.split(command if by_signal else f"{command} --timeout 1s"), stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as process:
        if by_signal:
            time.sleep(1)
            process.terminate()
    if process.returncode != 3:
        raise SystemExit(f"{command} was to be stopped, but its status is {process.returncode}")
    return time.perf_counter() - began - 1


def costs() -> None:
    tenfold("a snapshot on a star", "spanning-tree -t star:{0} --snapshot 10ms", 3000)
    tenfold("a burst of multicasts", "total-order-multicast --set pause=0ms --set multicasts={0}", 300)
    tenfold("tracing multicasts", "reliable-multicast --set multicasts={0} {trace}", 50)
    tenfold("tracing Raft's log", "raft --set operations={0} {trace}", 40)
    for nodes in 100000, 1000000:
        outcome, = in_turn([f"asynet topology regular:{nodes},4 --timeout 5s --json"], 3)
        hops = "{least} to {most} hops".format(**outcome.json()["diameter_bounds"])
        row(f"the diameter of regular:{nodes},4, s", hops, outcome.seconds, at_most=5.5)
    for nodes in 4000, 40000:
        outcome, = in_turn([f"asynet run floodmax -t regular:{nodes},4 --net sim --summary --until 0ms"], 3)
        row(f"floodmax's bound on regular:{nodes},4, s", f"{outcome.json()['settings']['diameter']} hops",
            outcome.processor_seconds, at_most=1)
    for phase, options in [("building", "spanning-tree -t complete:6000"),
                           ("preparing", "floodmax -t regular:1000000,4"),
                           ("running", "total-order-multicast -t complete:1500"),
                           ("checking", "spanning-tree -t regular:200000,4 --max-messages n*D"),
                           ("writing", "spanning-tree -t torus:600x600 --json")]:
        for cause in "--timeout", "SIGTERM":
            late = Figure(seconds_late(f"asynet run {options} --net sim", cause == "SIGTERM") for _ in range(3))
            row(f"s late for {cause}, while {phase}", options, late, at_most=0.5)
