"""What the benchmarks share: running a command, and printing a row."""
import json
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from typing import Any, NamedTuple


class Outcome(NamedTuple):
    seconds: float
    megabytes: float
    output: str

    def json(self) -> Any:
        return json.loads(self.output)


def run(command: str) -> Outcome:
    """Wall time and peak memory. The status 1, for a violated property, is no failure."""
    with tempfile.NamedTemporaryFile("r") as peak:
        began = time.perf_counter()
        done = subprocess.run(["/usr/bin/time", "-q", "-f", "%M", "-o", peak.name, *shlex.split(command)],
                              capture_output=True, text=True)
        seconds = time.perf_counter() - began
        if done.returncode > 1 or (done.returncode and not done.stdout):
            raise SystemExit(f"{command} failed:\n{done.stderr}")
        return Outcome(seconds, int(peak.read()) / 1000, done.stdout)


def in_turn(commands: list[str], times: int, pause: float = 0) -> list[Outcome]:
    """Each command's run of median time. They take turns, so that the machine's moods fall on all alike."""
    outcomes: list[list[Outcome]] = [[] for _ in commands]
    for _ in range(times):
        for command, its_outcomes in zip(commands, outcomes):
            time.sleep(pause)
            its_outcomes.append(run(command))
    return [sorted(its_outcomes)[times // 2] for its_outcomes in outcomes]


def medians(measures: list[Callable[[], float]], times: int) -> list[float]:
    rounds = [[measure() for measure in measures] for _ in range(times)]
    return [statistics.median(column) for column in zip(*rounds)]


def percentile(samples: list[float], percent: float) -> float:
    return sorted(samples)[min(len(samples) - 1, int(len(samples) * percent / 100))]


def row(work: str, figures: str, judged: float, at_least: float = 0, at_most: float = float("inf")) -> None:
    target = f"≥ {at_least:g}" if at_least else f"≤ {at_most:g}"
    mark = "✓" if at_least <= judged <= at_most else "✗"
    print(f"{mark} {work:<44} {judged:>9.3g}  (target {target})  {figures}", flush=True)
