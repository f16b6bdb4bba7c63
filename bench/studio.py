"""The studio under one hand or a class that drags a link's delay, beside the commands that it stands in for."""
import http.client
import json
import re
import shlex
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from measure import percentile, row, run

CLIENTS = 50
DRAG_SECONDS = 5
FRAME_SECONDS = 1 / 60
DELAYS = [f"{ms}ms" for ms in range(5, 205, 10)]


class Server(NamedTuple):
    port: int
    path: str


class Gesture(NamedTuple):
    ms: float
    delay: str
    answer: bytes


@contextmanager
def serve() -> Iterator[Server]:
    with subprocess.Popen("asynet studio --no-browser".split(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                          text=True) as process:
        try:
            line = process.stdout.readline() if process.stdout else ""
            if not (address := re.fullmatch(r"http://127\.0\.0\.1:(\d+)(/[0-9a-f]+/)\n", line)):
                raise SystemExit("asynet studio printed no address on loopback")
            yield Server(int(address[1]), address[2])
        finally:
            process.terminate()


def drag(server: Server, topology: str, client: int) -> list[Gesture]:
    """The hand moves in every frame, and the newest place is sent as soon as the last one is answered."""
    gestures: list[Gesture] = []
    end = time.perf_counter() + DRAG_SECONDS
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        while (began := time.perf_counter()) < end:
            delay = DELAYS[(client + len(gestures)) % len(DELAYS)]
            options = [["topology", topology], ["delay", "10ms"], ["link", f"0-1:delay={delay}"]]
            request = {"algorithm": "spanning-tree", "options": options, "layout": False, "client": str(client),
                       "lane": "gesture"}
            try:
                connection.request("POST", f"{server.path}run", json.dumps(request).encode())
                answer = connection.getresponse().read()
            except (OSError, http.client.HTTPException):
                connection.close()
                answer = b"{}"
            gestures.append(Gesture(1000 * (time.perf_counter() - began), delay, answer))
            time.sleep(max(0, began + FRAME_SECONDS - time.perf_counter()))
    return gestures


def command(topology: str, delay: str) -> str:
    return f"asynet run spanning-tree -t {topology} --delay 10ms --link 0-1:delay={delay} --net sim"


def count_errors(topology: str, gestures: list[Gesture]) -> int:
    """An answer is right only if it has the events to play, and the report that its command prints."""
    reports = {delay: run(command(topology, delay)).output for delay in DELAYS}

    def is_right(answer: Any, delay: str) -> bool:
        return answer.get("status") == 0 and answer["report"] == reports[delay] and bool(answer["data"]["events"])

    return sum(not is_right(json.loads(gesture.answer), gesture.delay) for gesture in gestures)


def command_ms(topology: str) -> float:
    began = time.perf_counter()
    subprocess.run(shlex.split(f"{command(topology, DELAYS[0])} --html /dev/null"), capture_output=True, check=True)
    return 1000 * (time.perf_counter() - began)


def in_browser(topology: str, target_ms: int) -> None:
    with serve() as server:
        times = run(f"node bench/gesture.mjs http://127.0.0.1:{server.port}{server.path} {topology}").json()
    row(f"{topology}, ms from a gesture to its picture, p95", f"median {statistics.median(times['studio']):.3g}; "
        f"the command with --html, and opening that, {statistics.median(times['command']):.3g}",
        percentile(times["studio"], 95), at_most=target_ms)


def studio() -> None:
    for topology, target_ms in ("ring:6", 50), ("grid:10x10", 150):
        in_browser(topology, target_ms)
        with serve() as server, ThreadPoolExecutor(CLIENTS) as pool:
            alone = drag(server, topology, 0)
            began = time.perf_counter()
            drags = [pool.submit(drag, server, topology, client) for client in range(CLIENTS)]
            together = [gesture for one in drags for gesture in one.result()]
            seconds = time.perf_counter() - began
        alone_ms, together_ms = ([gesture.ms for gesture in gestures] for gestures in (alone, together))
        peer_ms = statistics.median(command_ms(topology) for _ in range(21))
        row("  ms to answer a gesture, p99", f"median {statistics.median(alone_ms):.3g}; "
            f"the command with --html {peer_ms:.3g}", percentile(alone_ms, 99), at_most=target_ms)
        row(f"  errors, with {CLIENTS} clients at once",
            f"{len(together):,} answers, {len(together) / seconds:.0f} a second; "
            f"ms: median {statistics.median(together_ms):.0f}, p99 {percentile(together_ms, 99):.0f}",
            count_errors(topology, alone + together), at_most=0)
