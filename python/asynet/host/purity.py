"""A step must follow from the node's state and the cause alone. This stops the usual ways in which it does not."""
from __future__ import annotations

import inspect
import random
import sys
import time
import types
from typing import Any

from .mistakes import Mistake, own_files
from .source import Source

PURE_MODULES = frozenset("""
    __future__ abc asynet base64 bisect cmath collections copy dataclasses enum fractions functools graphlib hashlib
    heapq hmac itertools json math numbers operator pprint random re statistics string struct textwrap time typing zlib
""".split())
IMPURE_BUILTINS = frozenset(("__builtins__", "__import__", "eval", "exec", "id", "open"))

CHANCE = "gives other numbers in every run, which no search or replay can follow; use self.random(below)"
CLOCK = "reads the computer's clock, which no search or replay can follow; use self.clock_ms"
SLEEP = "would hold up every node; use self.set_timer(name, ms)"


def forbid_chance_and_time() -> None:
    """Before the user's file is loaded, so that `from time import time` is caught too."""
    for name in random.__all__:
        forbid(random, name, CHANCE)
    for clock in ("time", "monotonic", "perf_counter", "process_time", "thread_time", "clock_gettime"):
        forbid(time, clock, CLOCK)
        forbid(time, f"{clock}_ns", CLOCK)
    for name in ("asctime", "ctime", "gmtime", "localtime", "strftime"):
        forbid(time, name, CLOCK)
    forbid(time, "sleep", SLEEP)
    seed = random.Random.seed

    def seed_only_with_a_value(generator: random.Random, a: Any = None, version: int = 2) -> None:
        if a is None and is_own(sys._getframe(1), sys._getframe(1).f_back):
            raise Mistake(f"random.Random() without a seed {CHANCE}")
        seed(generator, a, version)

    setattr(random.Random, "seed", seed_only_with_a_value)


def forbid(module: types.ModuleType, name: str, reason: str) -> None:
    """Only to the user's own code: libraries and the debugger may go on calling it."""
    original = getattr(module, name)

    def trap(*arguments: object, **keywords: object) -> object:
        if is_own(sys._getframe(1)):
            raise Mistake(f"{module.__name__}.{name}() {reason}")
        return original(*arguments, **keywords)

    if not inspect.isclass(original):
        setattr(module, name, trap)


def is_own(*frames: types.FrameType | None) -> bool:
    return any(frame and frame.f_code.co_filename in own_files for frame in frames)


def find_impurity(source: Source) -> str | None:
    """What the file does that asynet cannot vouch for."""
    for module in sorted(source.imports - PURE_MODULES):
        return f"imports {module}, which may know or remember things that asynet cannot see"
    for function in sorted(source.variables & IMPURE_BUILTINS):
        return f"uses {function}, which may know or remember things that asynet cannot see"
    if "SystemRandom" in source.read | source.variables:
        return "uses random.SystemRandom, which gives other numbers in every run"
    return None
