"""Checks see what no node can: all nodes at once. Each is a function of a dict from names to nodes."""
from __future__ import annotations

from typing import Any, Callable, TypeVar

Check = TypeVar("Check", bound=Callable[[Any], object])

# Every marked function, in the order of marking, with the name of its decorator.
marked: list[tuple[str, Callable[[Any], object]]] = []


def invariant(check: Check) -> Check:
    """Is checked after each step, once all nodes have started. A failed `assert` is a violation."""
    marked.append(("invariant", check))
    return check


def at_end(check: Check) -> Check:
    """Is checked when the run has come to rest. A failed `assert` is a violation."""
    marked.append(("at_end", check))
    return check


def settled(check: Check) -> Check:
    """When only background work or rounds are left, the run goes on until this returns True."""
    marked.append(("settled", check))
    return check
