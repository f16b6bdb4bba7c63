"""The benchmarks' parts, and those that need no peer. bench/run starts this."""
import glob
import os
import sys
import tempfile

import channel
import growth
import isolation
import languages
import scale
import search
import studio
from measure import Figure, in_turn, row, run

PORCUPINE_SECONDS = {"etcd": 1.1, "kv": 0.25}  # on the same two cores, parsing included


def delay() -> None:
    for net in "netns", "udp":
        results = [run(f"asynet run async-floodmax -t grid:4x4 --delay 1ms..100ms --set diameter=20 --net {net}"
                       " --json").json() for _ in range(3)]
        worst = Figure(max(abs(link["measured_ms"] - link["delay_ms"]) for link in one["links"]) for one in results)
        repeated = Figure(100 * one["wire"]["retransmissions"] / one["wire"]["datagrams"] for one in results)
        row(f"{net}: ms from its delay, the worst link", f"{results[0]['shaper']} shaper", worst, at_most=1)
        row("  % retransmitted", f"of {results[0]['wire']['datagrams']} datagrams", repeated, at_most=1)


def check() -> None:
    for name, anchor in PORCUPINE_SECONDS.items() if "HISTORIES" in os.environ else ():
        files = glob.glob(f"{os.environ['HISTORIES']}/{name}/*")
        ours, = in_turn([f"asynet check {' '.join(files)}"], 5)
        row(f"{len(files)} {name} histories, times faster",
            f"s: asynet {ours.seconds:.3g}, Porcupine {anchor} (not measured here)", anchor / ours.seconds, at_least=4)
    with tempfile.NamedTemporaryFile() as history:
        run(f"asynet run kv-store -t complete:5 --net sim --set operations=20000 --history {history.name}")
        ours, = in_turn([f"asynet check {history.name} --json"], 3)
    row(f"{ours.json()['operations']:,} operations, s", ours.json()["verdict"], ours.seconds, at_most=2)
    row("  MB", "", ours.megabytes, at_most=200)


def hosted() -> None:
    results = [run("asynet run --exec bench-ring-node --workload echo -t complete:25 --delay 1ms --summary").json()
               for _ in range(3)]
    row("25 programs, thousand messages a second", "", Figure(one["messages"] / one["elapsed_ms"] for one in results),
        at_least=60)


PARTS = {"delay": delay, "loopback": channel.loopback, "lossy": channel.lossy, "namespaces": scale.namespaces,
         "simulator": scale.simulator, "growth": growth.growth, "costs": growth.costs, "check": check,
         "explore": search.explore, "proofs": search.proofs, "hosted": hosted, "transactions": isolation.transactions,
         "studio": studio.studio, "python": languages.python}

for part in sys.argv[1:] or PARTS:
    if part not in PARTS:
        raise SystemExit(f"there is no part {part}; there are {', '.join(PARTS)}")
    print(f"\n{part}", flush=True)
    PARTS[part]()
