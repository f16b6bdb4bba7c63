"""The channel beside ENet and TCP: on loopback, and across a lab's path of 20 ms and 100 Mbit/s.

The path has two links. The first is the bottleneck, and the second loses, so a lost datagram has used its share."""
import itertools
import math
import os
import random
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from measure import Figure, medians, percentile, rounds_of, row

TRANSPORTS = ["asynet", "enet", "tcp"]
ROUNDS = 3
WIRE_MEGABYTES = 12.5  # a second
FLOWS, FLOW_SECONDS, MESSAGES_A_SECOND = 12, 6, 50
ports = itertools.count(20000)


def work(transport: str, kind: str, size: int, seconds: float, one_core: bool = False) -> list[float]:
    pinned = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] if one_core else []
    command = [*pinned, "bench-channel", transport, kind, str(size), str(seconds), str(next(ports))]
    return [float(line) for line in subprocess.check_output(command, text=True).split()]


def figure(transport: str, kind: str, size: int, factor: float) -> float:
    return work(transport, kind, size, 1, kind == "echo")[0] * factor


def show(figures: list[float], unit: str) -> str:
    """Ours, and each peer's with our ratio to it. There is none to a peer that once delivered nothing."""
    def ratio(value: float) -> str:
        is_sound = all(0 < one < math.inf for one in rounds_of(value))
        return f"×{float(figures[0] / value):.2f}" if is_sound else "no ratio: a round delivered nothing"

    peers = (f"{name} {value:.4g} [{ratio(value)}]" for name, value in zip(TRANSPORTS[1:], figures[1:]))
    return f"{unit}: asynet {figures[0]:.4g}, {', '.join(peers)}"


def loopback() -> None:
    for size, factor, unit, target in (64, 1e-6, "million/s", 5), (1024, 1024e-6, "MB/s", 8):
        rates = medians([partial(figure, transport, "flood", size, factor) for transport in TRANSPORTS], 5)
        row(f"loopback, {size} B messages, over ENet", show(rates, unit), rates[0] / rates[1], at_least=target)
    trips = medians([partial(figure, transport, "echo", 64, 1) for transport in TRANSPORTS], 5)
    row("round trip on one core, over TCP", show(trips, "µs"), trips[0] / trips[2], at_most=1.2)


def set_link(settings: str) -> None:
    subprocess.run(["asynet", "link", f"1-2:{settings}"], check=True)


def pooled(transport: str, kind: str, seconds: float, flows: int, gap: float) -> list[float]:
    """The flows begin at the same pace for every transport, however long each takes."""
    with ThreadPoolExecutor(flows) as pool:
        begun = []
        for _ in range(flows):
            begun.append(pool.submit(work, transport, kind, 64, seconds))
            time.sleep(gap)
    return [sample for flow in begun for sample in flow.result()]


def bytes_sent() -> int:
    with open("/proc/self/net/dev") as devices:
        return next(int(line.split()[9]) for line in devices if line.split()[0] == "eth0:")


def bulk(transport: str) -> tuple[float, float]:
    """MB/s, and the bytes of Ethernet frames sent for each byte delivered."""
    before = bytes_sent()
    rate, count = work(transport, "flood", 1024, 6)
    cost = (bytes_sent() - before) / (count * 1024) if count else math.inf
    time.sleep(1)
    return rate * 1024e-6, cost


def small_messages(transport: str) -> tuple[float, float]:
    """The 99th percentile in ms, and the bytes of Ethernet frames sent for each message."""
    before = bytes_sent()
    tail = percentile(pooled(transport, "stream", FLOW_SECONDS, FLOWS, 0.013), 99)
    return tail, (bytes_sent() - before) / (FLOWS * FLOW_SECONDS * MESSAGES_A_SECOND)


def first_message(transport: str) -> float:
    return statistics.mean(pooled(transport, "first", 4, 100, 0.04))


def with_costs(measure: Callable[[str], tuple[float, float]]) -> tuple[list[float], list[float]]:
    """Each transport's figure, and each one's cost."""
    columns = list(zip(*([measure(transport) for transport in TRANSPORTS] for _ in range(ROUNDS))))
    return ([Figure(value for value, _ in column) for column in columns],
            [Figure(cost for _, cost in column) for column in columns])


def independent_loss() -> None:
    for loss, target in (0, 25), (5, 45), (20, 80):
        set_link(f"loss={loss}%")
        tails, costs = with_costs(small_messages)
        row(f"64 B every 20 ms, {loss}% loss, p99 ms", show(tails, "ms"), tails[0], at_most=target)
        print(f"    sent for each message, {show(costs, 'bytes')}")
    for loss, target in (5, 24), (20, 40):
        set_link(f"loss={loss}%")
        firsts = medians([partial(first_message, transport) for transport in TRANSPORTS], ROUNDS)
        row(f"a lone first message, {loss}% loss, mean ms", show(firsts, "ms"), firsts[0], at_most=target)
    for loss, target in (0, 11), (5, 10), (20, 7):
        set_link(f"loss={loss}%")
        rates, costs = with_costs(bulk)
        wire = WIRE_MEGABYTES * (1 - loss / 100)
        row(f"bulk, {loss}% loss, MB/s", f"{show(rates, 'MB/s')}; the wire {wire:.3g}", rates[0], at_least=target)
        if loss == 5:
            row("  bytes sent for each delivered", show(costs, "bytes"), costs[0], at_most=1.4)
        else:
            print(f"    sent for each delivered, {show(costs, 'bytes')}")


def bursts(over: threading.Event) -> None:
    """Black-outs of some 20 ms, for some 5% of the time."""
    draws = random.Random(1)
    while not over.wait(draws.expovariate(1 / 0.38)):
        set_link("loss=100%")
        time.sleep(0.015)
        set_link("loss=0%")


def bursty_loss() -> None:
    over = threading.Event()
    set_link("loss=0%")
    thread = threading.Thread(target=bursts, args=[over])
    thread.start()
    print("  bursty loss, p99", show(with_costs(small_messages)[0], "ms"))
    print("  bursty loss, bulk", show(with_costs(bulk)[0], "MB/s"))
    over.set()
    thread.join()


def share_ratio() -> float:
    """The second flow comes when the first has filled the link. Both are counted over the same 8 seconds."""
    with ThreadPoolExecutor() as pool:
        first = pool.submit(work, "asynet", "flood", 1024, 10.5)
        time.sleep(0.5)
        rates = sorted([work("asynet", "flood", 1024, 10)[0] * 1024e-6, first.result()[0] * 1024e-6])
    return rates[1] / rates[0] if rates[0] else math.inf


def fairness() -> None:
    row("two flows, the larger share over the smaller", "", Figure(share_ratio() for _ in range(ROUNDS)), at_most=2)


def lossy() -> None:
    subprocess.run(["asynet", "lab", "-t", "line:3", "--delay", "10ms", "--link", "0-1:rate=100mbit", "--",
                    sys.executable, "-B", __file__], check=True)


if __name__ == "__main__":
    with open("/proc/sys/net/ipv4/tcp_available_congestion_control") as controls:
        print("  TCP uses", "BBR" if "bbr" in controls.read() else "the default, as there is no BBR", flush=True)
    independent_loss()
    bursty_loss()
    fairness()
