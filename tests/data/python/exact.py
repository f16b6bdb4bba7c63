"""Values that JSON does not hold as they are."""
import enum
from dataclasses import dataclass
from typing import NamedTuple

from asynet import Node, setting

Status = enum.IntEnum("Status", "UNKNOWN LEADER")
Level = enum.IntEnum("Level", "LOW HIGH")
Side = enum.Enum("Side", "HEADS TAILS")


class Stamp(NamedTuple):
    time: int
    owner: str


@dataclass(frozen=True)
class Vote:
    term: int


class Exact(Node):
    sample = "line:2"
    quorum = {1: 5}
    retries = setting(3)

    def start(self):
        self.sum = [0.1 + 0.2, 0.1, 1e22, 1 / 3, "0.10000000000000001"]
        self.big = 10**20
        self.by_term = {2: {Vote(2)}, 10: (b"a", float("inf"))}
        self.stamp = Stamp(1, "a")
        self.status, self.level, self.side = Status.LEADER, Level.HIGH, Side.TAILS
