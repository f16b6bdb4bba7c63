"""What a node knows, and what it can do."""
from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Generic, Mapping, NamedTuple, Sequence, TypeVar, cast

if TYPE_CHECKING:
    from .host.steps import Step

Value = TypeVar("Value")


class Given(Generic[Value]):
    """Something that asynet tells a node."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, node: Node | None, owner: type | None = None) -> Value:
        return cast(Value, self if node is None else node._knows[self.name])

    def __set__(self, node: Node, value: Value) -> None:
        raise AttributeError(f"self.{self.name} is given by asynet and cannot change; choose another name for your own")


class Node:
    """One node of a network. Its attributes are its state, and its methods are its handlers:

    start(self)                      at time 0, and again after a restart
    on_TYPE(self, sender, FIELDS)    for each message of that type
    on_NAME(self)                    when the timer of that name is due
    round(self), compute(self)       at the beginning and the end of each round
    pending(self)                    returns whether there is work for the next round, even if nobody sends
    recorded(self, cut)              when this node's share of a snapshot is complete
    """

    __slots__ = ("_knows", "_step", "__dict__")
    _knows: dict[str, Any]
    _step: Step

    # What a subclass may say about its algorithm.
    problem: ClassVar[str | None] = None  # a standard problem, whose checks and report it then gets
    sample: ClassVar[str | None] = None  # the default topology
    graph: ClassVar[str] = "undirected"  # or "strongly-connected", "ring", "complete"
    timing: ClassVar[str | None] = None  # "asynchronous", "timeouts", "rounds" or "timed-rounds"
    tolerates: ClassVar[Sequence[str]] = ()  # of "crashes", "restarts", "partitions", "traitors", "raw-channel"
    inputs_below: ClassVar[int] = 2  # inputs that come from the seed lie in range(inputs_below)
    causal: ClassVar[bool] = False  # whether notes carry their causal past
    background: ClassVar[Sequence[str]] = ()  # messages and timers that do not keep a run alive
    stable: ClassVar[Sequence[str]] = ()  # the attributes that outlive a crash
    forgeable: ClassVar[Sequence[str]] = ()  # the fields of messages that a traitor lies about
    looks: ClassVar[Mapping[str, str]] = {}  # for pictures, as {"depth": "caption"}

    # What a node knows. Nodes are their names.
    name = Given[str]()
    uid = Given[int]()
    input = Given[int]()
    is_root = Given[bool]()
    neighbours = Given["tuple[str, ...]"]()
    size = Given[int]()  # of the network
    root = Given[str]()
    successor = Given["str | None"]()  # where the graph is "ring"

    # Only a check can read these. A correct node has never crashed, and is no traitor.
    is_up: bool
    is_correct: bool

    def link_is_cut(self, neighbour: str) -> bool:
        """For a check: whether nothing gets through to it now."""
        if "cut" not in self._knows:
            raise ValueError("only a check can ask whether a link is cut; a node finds out by a timeout")
        return bool(self._knows["cut"][self._port(neighbour)])

    def uid_of(self, neighbour: str) -> int:
        return int(self._knows["uids"][self._port(neighbour)])

    def weight(self, neighbour: str) -> float:
        """Of the link to it; an int if it is whole. It is apart from the delay, and never changes."""
        if "weights" not in self._knows:
            raise ValueError("this run has no weights; asynet gives them to a file that has self.weight(neighbour)")
        return cast(float, self._knows["weights"][self._port(neighbour)])

    def can_send(self, neighbour: str) -> bool:
        """False against a one-way link."""
        return self._port(neighbour) in self._knows["out"]

    def send(self, to: str = "", type: str = "", /, **fields: Any) -> None:
        """The neighbour's on_TYPE(self, sender, **fields) gets the fields as they are now."""
        # Both may be given by name, and where they are not, a field may have that name.
        to = to or fields.pop("to", to)
        type = type or fields.pop("type", type)
        if not self.can_send(to):
            raise ValueError(f"the link between {self.name} and {to} goes only the other way")
        self._step.send([self._port(to)], type, fields)

    def send_all(self, type: str = "", /, *unnamed: str | None, but: str | None = None, **fields: Any) -> None:
        """Sends to every neighbour that it can, or to all but one."""
        type = type or fields.pop("type", type)
        if unnamed:
            if len(unnamed) > 1 or but is not None or unnamed[0] not in (None, self.name, *self.neighbours):
                raise TypeError(f"the fields of a message have names, as in send_all({type!r}, value={unnamed[-1]!r})")
            but = unnamed[0]
        if isinstance(but, (list, tuple, set, frozenset)):
            raise TypeError(f"`but` is the name of one neighbour, and not {but!r}; to spare several, send in a loop")
        spared = None if but is None or but == self.name else self._port(but)
        self._step.send([port for port in self._knows["out"] if port != spared], type, fields)

    def set_timer(self, name: str, ms: float, spread_ms: float = 0) -> None:
        """Calls on_NAME(self) after `ms`, and a random time below `spread_ms`. A running timer starts again."""
        self._step.set_timer(name, ms, spread_ms)

    def cancel_timer(self, name: str) -> None:
        self._step.cancel_timer(name)

    def random(self, below: int) -> int:
        """A number in range(below). It comes from the seed, and a search tries its values."""
        return self._step.draw(below)

    @property
    def clock_ms(self) -> float:
        """This node's own clock, which may be skewed. It stands still within a handler."""
        return self._step.read_clock() / 1000

    @property
    def round_number(self) -> int:
        """From 1, and 0 before the first round."""
        return self._step.round

    def note(self, type: str, /, **fields: object) -> None:
        """Tells the trace that something happened here, such as entering a critical section."""
        self._step.note(type, fields)

    def snapshot(self) -> None:
        """Starts a Chandy-Lamport snapshot, with the state in which this handler leaves the node."""
        self._step.snapshot()

    def __repr__(self) -> str:
        return f"<node {self.name}>"

    def _port(self, neighbour: str) -> int:
        ports: dict[str, int] = self._knows["ports"]
        if type(neighbour) is not str:
            raise TypeError(f"a neighbour is given by its name, which is a str, and not by {neighbour!r}")
        if neighbour not in ports:
            raise ValueError(f"{neighbour!r} is no neighbour of node {self.name}; it has {', '.join(ports) or 'none'}")
        return ports[neighbour]


class Message(NamedTuple):
    sender: str
    type: str
    fields: dict[str, Any]


class Cut(NamedTuple):
    """One node's share of a snapshot."""

    number: int  # of the snapshot, from 1
    state: dict[str, Any]  # the node's attributes, as they were recorded
    messages: list[Message]  # caught on the incoming links
