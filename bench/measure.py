"""What the benchmarks share: running a command, keeping a figure's range, and printing a row."""
import json
import math
import operator
import resource
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple


class Figure(float):
    """The median of several rounds. It prints with its range, and its arithmetic goes round by round."""

    rounds: list[float]

    def __new__(cls, rounds: Iterable[float]) -> "Figure":
        rounds = list(rounds)
        figure = super().__new__(cls, statistics.median(rounds))
        figure.rounds = rounds
        return figure

    def combine(self, other: float, how: Callable[[float, float], float]) -> "Figure":
        is_paired = isinstance(other, Figure) and len(other.rounds) == len(self.rounds)
        return Figure(map(how, self.rounds, rounds_of(other) if is_paired else [float(other)] * len(self.rounds)))

    def __sub__(self, other: float) -> "Figure":
        return self.combine(other, operator.sub)

    def __mul__(self, other: float) -> "Figure":
        return self.combine(other, operator.mul)

    def __rmul__(self, other: float) -> "Figure":
        return self.combine(other, operator.mul)

    def __truediv__(self, other: float) -> "Figure":
        return self.combine(other, operator.truediv)

    def __rtruediv__(self, other: float) -> "Figure":
        return self.combine(other, lambda mine, theirs: theirs / mine)

    def __format__(self, spec: str) -> str:
        middle, low, high = (format(value, spec) for value in (float(self), min(self.rounds), max(self.rounds)))
        return middle if low == high else f"{middle} ({low}–{high})"


def rounds_of(value: float) -> list[float]:
    return value.rounds if isinstance(value, Figure) else [value]


class Outcome(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    processor_seconds: float

    def json(self) -> Any:
        return json.loads(self.output)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: str) -> Outcome:
    """Wall time, peak memory and processor time. The status 1, for a violated property, is no failure."""
    with tempfile.NamedTemporaryFile("r") as peak:
        began, used = time.perf_counter(), children_seconds()
        done = subprocess.run(["/usr/bin/time", "-q", "-f", "%M", "-o", peak.name, *shlex.split(command)],
                              capture_output=True, text=True)
        seconds = time.perf_counter() - began
        if done.returncode > 1 or (done.returncode and not done.stdout):
            raise SystemExit(f"{command} failed:\n{done.stderr}")
        return Outcome(seconds, int(peak.read()) / 1000, done.stdout, children_seconds() - used)


def in_turn(commands: list[str], times: int, pause: float = 0) -> list[Outcome]:
    """Each command's figures, with the output of its run of median time. They take turns, so that the machine's
    moods fall on all alike."""
    outcomes: list[list[Outcome]] = [[] for _ in commands]
    for _ in range(times):
        for command, its_outcomes in zip(commands, outcomes):
            time.sleep(pause)
            its_outcomes.append(run(command))
    return [Outcome(Figure(one.seconds for one in runs), Figure(one.megabytes for one in runs),
                    sorted(runs)[times // 2].output, Figure(one.processor_seconds for one in runs))
            for runs in outcomes]


def medians(measures: list[Callable[[], float]], times: int) -> list[float]:
    rounds = [[measure() for measure in measures] for _ in range(times)]
    return [Figure(column) for column in zip(*rounds)]


def percentile(samples: list[float], percent: float) -> float:
    return sorted(samples)[min(len(samples) - 1, int(len(samples) * percent / 100))]


def row(work: str, figures: str, judged: float, at_least: float = 0, at_most: float = math.inf) -> None:
    """✓ if every round met the target, ~ if only the median and some did, and ✗ otherwise."""
    def meets(value: float) -> bool:
        return value >= at_least if at_least else value <= at_most

    target = f"≥ {at_least:g}" if at_least else f"≤ {at_most:g}"
    mark = "✓" if all(map(meets, rounds_of(judged))) else "~" if meets(judged) else "✗"
    print(f"{mark} {work:<44} {format(judged, '.3g'):>21}  (target {target})  {figures}", flush=True)
