"""A state with every kind of value. Each node tells its neighbours in which order it goes through its sets."""
import enum
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field

from asynet import Node, at_end


class Status(enum.Enum):
    UNKNOWN = enum.auto()
    LEADER = enum.auto()
    NONLEADER = enum.auto()


@dataclass(frozen=True)
class Ballot:
    number: int
    owner: str


@dataclass
class Log:
    entries: list = field(default_factory=list)


def samples():
    return [None, True, 1, 1.0, -0.0, 0.1 + 0.2, float("inf"), 2**200, "é\0\ud800", b"\0\xff", (1, (2,)), {"$": 1},
            {2: "b", 10: "a"}, {(1, "a"): {3}}, frozenset({1}), Counter("aab"), defaultdict(list, a=[1]),
            deque([1], maxlen=2), Ballot(1, "a"), Log([Ballot(2, "b")]), Status.LEADER]


class Kinds(Node):
    problem = "election"
    sample = "complete:3"

    def start(self):
        self.status = Status.UNKNOWN
        self.samples = samples()
        self.heard, self.ballots, self.orders = set(), set(), {}
        words = list({"ash", "birch", "cedar", "elm", "fir", "oak", "pine", "yew"})
        self.send_all("hello", words=words, ballot=Ballot(self.uid, self.name), kinds=samples())
        words.clear()

    def on_hello(self, sender, words, ballot, kinds):
        assert repr(kinds) == repr(self.samples) == repr(samples())
        self.heard.add(f"node {sender}")
        self.ballots.add(ballot)
        self.orders[sender] = words
        if len(self.heard) == len(self.neighbours):
            self.status = Status.LEADER if all(other.number < self.uid for other in self.ballots) else Status.NONLEADER


@at_end
def sent_lists_arrive_whole(nodes):
    assert all(len(words) == 8 for node in nodes.values() for words in node.orders.values())
