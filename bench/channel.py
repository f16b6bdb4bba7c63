"""The channel beside ENet and TCP: on loopback, and across a lab's link of 20 ms and 100 Mbit/s."""
import itertools
import os
import random
import statistics
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from measure import medians, percentile, row

TRANSPORTS = ["asynet", "enet", "tcp"]
ports = itertools.count(20000)


def work(transport: str, kind: str, size: int, seconds: float, one_core: bool = False) -> list[float]:
    pinned = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] if one_core else []
    command = [*pinned, "bench-channel", transport, kind, str(size), str(seconds), str(next(ports))]
    return [float(line) for line in subprocess.check_output(command, text=True).split()]


def figure(transport: str, kind: str, size: int, factor: float) -> float:
    return work(transport, kind, size, 1, kind == "echo")[0] * factor


def show(figures: list[float], unit: str) -> str:
    """Ours, and each peer's with our ratio to it."""
    peers = (f"{name} {value:.4g} (×{figures[0] / max(value, 1e-9):.2f})"
             for name, value in zip(TRANSPORTS[1:], figures[1:]))
    return f"{unit}: asynet {figures[0]:.4g}, {', '.join(peers)}"


def loopback() -> None:
    for size, factor, unit, target in (64, 1e-6, "million/s", 5), (1024, 1024e-6, "MB/s", 8):
        rates = medians([partial(figure, transport, "flood", size, factor) for transport in TRANSPORTS], 5)
        row(f"loopback, {size} B messages, over ENet", show(rates, unit), rates[0] / rates[1], at_least=target)
    trips = medians([partial(figure, transport, "echo", 64, 1) for transport in TRANSPORTS], 5)
    row("round trip on one core, over TCP", show(trips, "µs"), trips[0] / trips[2], at_most=1.2)


def set_link(settings: str) -> None:
    subprocess.run(["asynet", "link", f"0-1:{settings}"], check=True)


def pooled(transport: str, kind: str, seconds: float, flows: int, at_once: int) -> list[float]:
    def flow(number: int) -> list[float]:
        time.sleep(0.013 * number if number < at_once else 0)
        return work(transport, kind, 64, seconds)

    with ThreadPoolExecutor(at_once) as pool:
        return list(itertools.chain.from_iterable(pool.map(flow, range(flows))))


def bytes_sent() -> int:
    with open("/proc/self/net/dev") as devices:
        return next(int(line.split()[9]) for line in devices if line.split()[0] == "eth0:")


def bulk(transport: str) -> tuple[float, float]:
    """MB/s, and the bytes of Ethernet frames sent for each byte delivered."""
    before = bytes_sent()
    rate, count = work(transport, "flood", 1024, 8)
    cost = (bytes_sent() - before) / max(count * 1024, 1)
    time.sleep(1)
    return rate * 1024e-6, cost


def independent_loss() -> None:
    for loss, p99_target, first_target in (5, 45, 24), (20, 80, 40):
        set_link(f"loss={loss}%")
        tails = [percentile(pooled(transport, "stream", 9, 12, 12), 99) for transport in TRANSPORTS]
        row(f"64 B every 20 ms, {loss}% loss, p99 ms", show(tails, "ms"), tails[0], at_most=p99_target)
        firsts = [statistics.mean(pooled(name, "first", 4, 300, 4 if name == "asynet" else 30)) for name in TRANSPORTS]
        row(f"a lone first message, {loss}% loss, mean ms", show(firsts, "ms"), firsts[0], at_most=first_target)
    for loss, target in (0, 11), (5, 10), (20, 7):
        set_link(f"loss={loss}%")
        outcomes = [bulk(transport) for transport in TRANSPORTS]
        rates, costs = [rate for rate, _ in outcomes], [cost for _, cost in outcomes]
        row(f"bulk, {loss}% loss, MB/s", show(rates, "MB/s"), rates[0], at_least=target)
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
    print("  bursty loss, p99", show([percentile(pooled(name, "stream", 9, 12, 12), 99) for name in TRANSPORTS], "ms"))
    print("  bursty loss, bulk", show([bulk(transport)[0] for transport in TRANSPORTS], "MB/s"))
    over.set()
    thread.join()


def fairness() -> None:
    """The second flow comes when the first has filled the link. Both are counted over the same 8 seconds."""
    with ThreadPoolExecutor() as pool:
        first = pool.submit(work, "asynet", "flood", 1024, 10.5)
        time.sleep(0.5)
        rates = sorted([work("asynet", "flood", 1024, 10)[0] * 1024e-6, first.result()[0] * 1024e-6])
    row("two flows, the larger share over the smaller", f"MB/s: {rates[1]:.3g}, {rates[0]:.3g}", rates[1] / rates[0],
        at_most=2)


def lossy() -> None:
    subprocess.run(["asynet", "lab", "-t", "line:2", "--delay", "20ms", "--rate", "100mbit", "--",
                    sys.executable, "-B", __file__], check=True)


if __name__ == "__main__":
    with open("/proc/sys/net/ipv4/tcp_available_congestion_control") as controls:
        print("  TCP uses", "BBR" if "bbr" in controls.read() else "the default, as there is no BBR", flush=True)
    independent_loss()
    bursty_loss()
    fairness()
