"""Each node remembers something in the place that `--set place=NAME` chooses. Without that it only uses them all."""
import collections
import copy
import dataclasses
import enum
import functools
import math
import re
import typing
from abc import ABC
from fractions import Fraction

from asynet import Node, invariant, setting
from helpers import early

push = [].append
turns = {"a": 0, "b": 0}
flag = 1
octets = bytearray(1)
HALF = Fraction(1, 2)
WORD = re.compile(r"\w+")


class Colour(enum.Enum):
    RED = []


class Right(enum.Flag):
    READ = 1
    WRITE = 2


class Pair(typing.NamedTuple):
    left: int
    right: typing.Optional[int] = None


@dataclasses.dataclass(order=True)
class Ticket:
    stamps: list = dataclasses.field(default_factory=lambda stamps=[]: stamps)


class Slotted(ABC):
    __slots__ = ("count",)


slotted = Slotted()


@functools.cache
def board():
    return {}


@functools.lru_cache(maxsize=None)
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def import_late():
    from helpers.late import seen
    return seen


PLACES = {
    "cache": lambda: board().update(a=1),
    "method": lambda: push(1),
    "order": lambda: turns.update(a=turns.pop("a")),
    "equal": lambda: globals().update(flag=True),
    "bytes": lambda: octets.append(1),
    "enum": lambda: Colour.RED.value.append(1),
    "factory": lambda: Ticket().stamps.append(1),
    "slot": lambda: setattr(slotted, "count", 1),
    "node": lambda: setattr(Node, "count", 1),
    "module": lambda: setattr(math, "count", 1),
    "library": lambda: setattr(collections.Counter, "count", 1),
    "folder": lambda: early.seen.append(1),
    "late": lambda: import_late().append(1),
}


class Hiding(Node):
    sample = "line:2"
    place = setting("none")

    def start(self):
        self.values = copy.deepcopy([Ticket(), Pair(1), ~Right.READ | Right.READ, fibonacci(60), len(board())])
        self.values += [float(HALF + 1), WORD.findall(repr(Ticket())), re.sub("a+", "b", "aa"), import_late()]
        self.hits = fibonacci.cache_info().hits
        if self.place in PLACES:
            PLACES[self.place]()


@invariant
def no_cache_outlasts_a_step(nodes):
    assert nodes["0"].hits == nodes["1"].hits
