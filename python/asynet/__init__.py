"""Distributed algorithms in Python.

Write a subclass of Node, and run its file with `asynet run ./FILE.py`. Or call run, sweep and explore from a script.
"""
from .checks import at_end, invariant, settled
from .commands import Error, explore, run, sweep
from .node import Cut, Message, Node
from .results import Result
from .settings import setting

__all__ = ["Cut", "Error", "Message", "Node", "Result", "at_end", "explore", "invariant", "run", "setting", "settled",
           "sweep"]
