"""Networks beside Mininet, and the simulator beside SimGrid and ns-3."""
import os
import subprocess
import tempfile
import time
from pathlib import Path

from measure import in_turn, row, run

PEERS = Path(__file__).parent / "peers"
TREE = "asynet run spanning-tree --summary"


def private_megabytes_per_node() -> float:
    with subprocess.Popen(f"{TREE} -t grid:32x32 --net netns --delay 100ms".split(), stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as launcher:
        children = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children")
        while len(nodes := children.read_text().split()) < 1024:
            time.sleep(0.1)
        time.sleep(4)
        lines = [line for node in nodes for line in Path(f"/proc/{node}/smaps_rollup").read_text().splitlines()]
    return sum(int(line.split()[1]) for line in lines if line.startswith("Private")) / 1000 / len(nodes)


def namespaces() -> None:
    """The kernel takes namespaces down in the background, so each run waits for the one before."""
    ours, floor = in_turn([f"{TREE} -t grid:10x10 --net netns --delay 1ms", "bench-bare-grid 10"], 5, pause=2)
    figures = f"s: asynet {ours.seconds:.3g}, bare netlink {floor.seconds:.3g}"
    if os.geteuid() == 0:
        mininet = run(f"unshare --net /usr/bin/python3 {PEERS}/mininet_grid.py 10").seconds
        row("grid:10x10, times faster than Mininet", f"{figures}, Mininet {mininet:.3g}", mininet / ours.seconds,
            at_least=25)
    else:
        print(f"  grid:10x10, {figures}; Mininet needs root")
    ours, floor = in_turn([f"{TREE} -t grid:32x32 --net netns --delay 1ms", "bench-bare-grid 32"], 3, pause=15)
    row("grid:32x32, over bare netlink calls", f"s: asynet {ours.seconds:.3g}, bare netlink {floor.seconds:.3g}",
        ours.seconds / floor.seconds, at_most=2)
    row("  private MB a node", "", private_megabytes_per_node(), at_most=1)


def bodies() -> None:
    """With equal delays both algorithms send the same messages. With random ones async-bfs sends many more."""
    for work, options in (("a million nodes, equal delays", "-t torus:1000x1000 --delay 10ms"),
                          ("99,856 nodes, random delays", "-t torus:316x316")):
        outcomes = in_turn([f"{TREE} {options} --net sim", f"asynet run async-bfs --summary {options} --net sim"], 5)
        tree, bfs = (outcome.seconds * 1e9 / outcome.json()["messages"] for outcome in outcomes)
        row("async-bfs, times the cost of a message", f"ns: {bfs:.0f}, spanning-tree {tree:.0f}; {work}", bfs / tree,
            at_most=1.5)


def loss() -> None:
    lossy = run(f"{TREE} -t torus:1000x1000 --net sim --loss 1% --timeout 300s")
    if not lossy.json()["ok"]:
        raise SystemExit("the lossy run built no tree")
    row("a million nodes at 1% loss, MB", f"{lossy.seconds:.3g} s, {lossy.json()['wire']['datagrams']:,} datagrams",
        lossy.megabytes, at_most=1000)


def simulator() -> None:
    bodies()
    loss()
    with tempfile.TemporaryDirectory() as folder:
        run(f"g++ -O2 -std=c++17 {PEERS}/simgrid_tree.cc -o {folder}/simgrid -lsimgrid")
        run(f"g++ -O2 -std=c++17 {PEERS}/ns3_tree.cc -o {folder}/ns3 -lns3-core")
        simgrid = run(f"{folder}/simgrid 316")
        small, = in_turn([f"{TREE} -t torus:316x316 --net sim"], 5)
        ours, ns3, floor = in_turn([f"{TREE} -t torus:1000x1000 --net sim", f"{folder}/ns3 1000",
                                    "bench-heap-tree 1000"], 5)
    if small.json()["messages"] != simgrid.json() or not ours.json()["messages"] == ns3.json() == floor.json():
        raise SystemExit("the peers did not send the same messages")
    row("99,856 nodes, times faster than SimGrid", f"s: asynet {small.seconds:.3g}, SimGrid {simgrid.seconds:.3g}",
        simgrid.seconds / small.seconds, at_least=100)
    row("  times less memory", f"MB: asynet {small.megabytes:.0f}, SimGrid {simgrid.megabytes:.0f}",
        simgrid.megabytes / small.megabytes, at_least=20)
    row("a million nodes, times faster than ns-3", f"s: asynet {ours.seconds:.3g}, ns-3's scheduler {ns3.seconds:.3g}, "
        f"a bare heap {floor.seconds:.3g}", ns3.seconds / ours.seconds, at_least=1.5)
    row("  MB", "", ours.megabytes, at_most=300)
    huge = run(f"{TREE} -t torus:3163x3163 --net sim --timeout 300s")
    print(f"  ten million nodes: {huge.seconds:.3g} s, {huge.megabytes:.0f} MB")
