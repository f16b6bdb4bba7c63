"""Values that the command line can choose, with `--set NAME=VALUE`."""
from __future__ import annotations

from typing import TYPE_CHECKING, Generic, Sequence, TypeVar, cast

if TYPE_CHECKING:
    from .node import Node

Value = TypeVar("Value", bool, int, float, str)


class Setting(Generic[Value]):
    """What `setting` makes. On a node it reads as the value that the run has chosen."""

    def __init__(self, default: Value, help: str, choices: Sequence[str]) -> None:
        self.default: Value = default
        self.help = help
        self.choices = choices

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, node: Node | None, owner: type | None = None) -> Value:
        if node is None:
            return self.default
        return cast(Value, node._knows["settings"][self.name])

    def __set__(self, node: Node, value: Value) -> None:
        raise AttributeError(f"self.{self.name} is a setting, which all nodes share; keep a copy under another name")


def setting(default: Value, help: str = "", choices: Sequence[str] = ()) -> Setting[Value]:
    """In the body of a class, `retries = setting(3, "how often to ask again")` gives each node `self.retries`."""
    if type(default) not in (bool, int, float, str):
        raise TypeError(f"the default of a setting is a bool, an int, a float or a str, and not {default!r}")
    if choices and (default not in choices or any(type(choice) is not str for choice in choices)):
        raise ValueError("the choices of a setting are strings, and the default is one of them")
    return Setting(default, help, choices)
