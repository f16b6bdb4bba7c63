"""Distributed algorithms in Python.

Write a subclass of Node, and run its file with `asynet run ./FILE.py`. Or call run, sweep and explore from a script.
"""
from typing import TYPE_CHECKING

from .checks import at_end, invariant, settled
from .node import Cut, Message, Node
from .settings import setting

__all__ = ["Cut", "Error", "Message", "Node", "Result", "at_end", "explore", "invariant", "run", "setting", "settled",
           "sweep"]

if TYPE_CHECKING:
    from .commands import Error, explore, run, sweep
    from .results import Result
else:
    def __getattr__(name: str) -> object:
        """Only scripts need the commands, and loading them would slow the start of every algorithm."""
        if name not in __all__:
            raise AttributeError(f"module 'asynet' has no attribute {name!r}")
        from . import commands
        return getattr(commands, name)
