"""A file of checks runs none of the algorithm's code. So it gets stand-ins for values of the algorithm's classes."""
from __future__ import annotations

import collections
import dataclasses
import functools
from typing import Any


class Member(str):
    """Of an enum: it equals its name, and has no order, which would be that of the alphabet."""

    name: str
    value: object

    def __lt__(self, other: object) -> bool:
        raise TypeError(f"{self.name} is a member of an enum, and has no order; compare its .value")

    __le__ = __gt__ = __ge__ = __lt__


class IntMember(int):
    """Of an IntEnum or an IntFlag."""


class StrMember(str):
    """Of an enum that is a str too."""


def stand_in(flat: dict[str, Any], contents: Any) -> Any:
    if "value" in flat:
        value = flat["value"]
        member: Any = {"int": IntMember, "str": StrMember}[flat["base"]](value) if "base" in flat else Member(contents)
        member.name, member.value = contents, value
        return member
    if "fields" in flat:
        return tuple_class(flat["$"], tuple(flat["fields"]))(*map(contents.get, flat["fields"]))
    return record_class(flat["$"], tuple(contents))(**contents)


@functools.cache
def tuple_class(name: str, fields: tuple[str, ...]) -> Any:
    return collections.namedtuple(short(name), fields, rename=True)


@functools.cache
def record_class(name: str, fields: tuple[str, ...]) -> Any:
    """It can be indexed too, like a struct of an algorithm in C."""
    return dataclasses.make_dataclass(short(name), fields, unsafe_hash=True,
                                      namespace={"__getitem__": lambda record, field: vars(record)[field]})


def short(name: str) -> str:
    return name.replace(":", ".").rpartition(".")[2]
