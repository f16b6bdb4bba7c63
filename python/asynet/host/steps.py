"""One step: a node is rebuilt from its state, a handler runs, and its effects and the new state go back."""
from __future__ import annotations

import math
from typing import Any, Callable

from ..node import Cut, Message, Node
from .algorithm import Algorithm
from .link import Link
from .mistakes import Mistake
from .values import LARGEST_INT, flatten_fields, revive_fields

MOST_EFFECTS = 100_000
LONGEST_TIMER_MS = 10**12
TAKEN = frozenset(("byzantine", "crashed", "is_correct", "is_up", "paused", "restarts", "snapshot"))


def learn(knows: dict[str, Any]) -> dict[str, Any]:
    """What asynet tells of a node, in the form in which Node reads it."""
    knows["neighbours"] = tuple(knows["neighbours"])
    knows["is_root"] = knows["name"] == knows["root"]
    knows["ports"] = {name: port for port, name in enumerate(knows["neighbours"])}
    return knows


class Step:
    def __init__(self, algorithm: Algorithm, link: Link, knows: dict[str, Any], request: dict[str, Any]) -> None:
        self.algorithm = algorithm
        self.link = link
        self.request = request
        self.handler = self.find_handler()
        self.round: int = request["round"]
        self.answers: list[int] = request.get("answers", [])  # to the first questions
        self.clock_us: int | None = None
        self.effects: list[dict[str, object]] = []
        self.sends_left: float = request.get("crash_after", math.inf)
        self.last_state: dict[str, Any] | None = None  # of a node that crashes within the step
        self.node: Node = object.__new__(algorithm.node_class)
        self.node._knows = knows
        self.node._step = self
        first_state = algorithm.first_state if request["do"] == "start" else {}
        vars(self.node).update(revive_fields(first_state | request["state"]))

    def find_handler(self) -> Callable[..., object] | None:
        cause = self.request["do"]
        if cause == "message":
            return self.algorithm.messages[int(self.request["type"])].function
        if cause == "timer":
            return self.algorithm.timers[int(self.request["timer"])].function
        return self.algorithm.handlers.get(cause)

    def take(self) -> dict[str, Any]:
        cause = self.request["do"]
        if cause == "pending":
            return self.ask_if_pending()
        if self.handler and cause == "message":
            sender = self.node._knows["neighbours"][self.request["from"]]
            self.handler(self.node, sender, **revive_fields(self.request["body"]))
        elif self.handler and cause == "recorded":
            self.handler(self.node, self.read_cut(self.request["cut"]))
        elif self.handler:
            self.handler(self.node)
        reply = {"effects": self.effects, "state": self.state() if self.last_state is None else self.last_state}
        del self.node  # which points back here, and would else wait for the collector
        return reply

    def state(self) -> dict[str, Any]:
        if not TAKEN.isdisjoint(vars(self.node)):
            raise Mistake(f"self.{min(TAKEN & vars(self.node).keys())} cannot be state, as results and checks use that "
                          "name for what asynet knows of a node; choose another", within=self.handler)
        state = flatten_fields(vars(self.node), "self.{} cannot be state")
        self.algorithm.order.look_at("self.", vars(self.node))
        return state

    def ask_if_pending(self) -> dict[str, Any]:
        before = self.state()
        answer = bool(self.algorithm.handlers["pending"](self.node))
        if self.effects or self.state() != before:
            raise Mistake("pending() only answers a question; it must not send, set a timer or change the state")
        return {"answer": answer}

    def read_cut(self, cut: dict[str, Any]) -> Cut:
        messages = [Message(self.node.neighbours[caught["from"]], self.algorithm.messages[caught["type"]].name,
                            revive_fields(caught["body"])) for caught in cut["messages"]]
        return Cut(cut["number"], revive_fields(cut["state"]), messages)

    def add(self, effect: dict[str, object]) -> None:
        if len(self.effects) == MOST_EFFECTS:
            raise Mistake(f"its handler floods: it sent, noted or set timers {MOST_EFFECTS:,} times in one step")
        self.effects.append(effect)

    def send(self, ports: list[int], name: str, fields: dict[str, object]) -> None:
        handler = self.algorithm.message(name, fields)
        handler.check_fields(tuple(fields))
        self.add({"send": handler.index, "to": ports, "body": flatten_fields(fields, "the field {} cannot be sent")})
        self.algorithm.order.look_at("", fields)
        self.sends_left -= len(ports)
        if self.sends_left <= 0 and self.last_state is None:
            self.last_state = self.state()

    def set_timer(self, name: str, ms: float, spread_ms: float) -> None:
        self.add({"set_timer": self.algorithm.timer(name).index, "after_us": microseconds(ms),
                  "spread_us": microseconds(spread_ms)})

    def cancel_timer(self, name: str) -> None:
        self.add({"cancel_timer": self.algorithm.timer(name).index})

    def note(self, name: str, fields: dict[str, object]) -> None:
        if name not in self.algorithm.notes:
            raise Mistake(f'the type of a note must be written out where it is made, as in self.note("{name}")')
        self.add({"note": self.algorithm.notes.index(name),
                  "body": flatten_fields(fields, "the field {} cannot be noted")})

    def snapshot(self) -> None:
        self.add({"snapshot": True})

    def draw(self, below: int) -> int:
        if type(below) is not int or not 1 <= below <= LARGEST_INT:
            raise ValueError(f"self.random(below) needs a whole number from 1 to 2**63 - 2, and not {below!r}")
        return self.ask({"ask": "random", "below": below})

    def read_clock(self) -> int:
        if self.clock_us is None:
            self.clock_us = self.ask({"ask": "clock"})
        return self.clock_us

    def ask(self, question: dict[str, object]) -> int:
        return self.answers.pop(0) if self.answers else self.link.ask(question)


def microseconds(ms: float) -> int:
    if not isinstance(ms, (int, float)) or not 0 <= ms <= LONGEST_TIMER_MS:
        raise ValueError(f"a timer needs a number of milliseconds from 0 to 10**12, and not {ms!r}")
    return round(ms * 1000)
