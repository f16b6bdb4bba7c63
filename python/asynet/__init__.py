"""Distributed algorithms in Python. Write a subclass of Node, and run its file with `asynet run ./FILE.py`."""
from .checks import at_end, invariant, settled
from .node import Cut, Message, Node
from .settings import setting

__all__ = ["Cut", "Message", "Node", "at_end", "invariant", "setting", "settled"]
