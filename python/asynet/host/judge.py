"""Runs a check over the states of all nodes."""
from __future__ import annotations

import copy
from typing import Any, NoReturn

from .. import checks
from ..node import Node
from .mistakes import Mistake, find_suspects, tell_violation
from .values import revive_fields

WORDS = ("status", "section")


class Onlooker:
    """Stands where a node has its step, and refuses all that a step can do."""

    def __getattr__(self, name: str) -> NoReturn:
        raise Mistake("a check only looks at states; it cannot send, draw, read a clock or a round, or set a timer")


class Judge:
    """asynet tells it only of the nodes that have changed since the last check."""

    def __init__(self, node_class: type[Node], knowledge: dict[int, dict[str, Any]]) -> None:
        self.knowledge = knowledge
        self.node_class = node_class
        self.constants: dict[str, Any] = {}  # of the algorithm's class, for a file of checks
        self.nodes: dict[int, dict[str, Any]] = {}

    def check(self, request: dict[str, Any]) -> dict[str, Any]:
        self.constants = request.get("constants", self.constants)
        for node in request["nodes"]:
            node["knows"] = self.knowledge[node["node"]]
            self.nodes[node["node"]] = node
        kind, function = checks.marked[request["check"]]
        # Each check gets copies of its own, so that it cannot disturb another.
        nodes = {node["knows"]["name"]: self.rebuild(node)
                 for node in map(self.nodes.__getitem__, range(request["size"])) if node["started"]}
        if kind == "settled":
            return {"answer": bool(function(nodes))}
        try:
            answer = function(nodes)
        except AssertionError as error:
            suspects = [value.name for value in find_suspects(error) if isinstance(value, Node)]
            return {"answer": False, "why": tell_violation(error),
                    "witnesses": [number for number in range(request["size"])
                                  if self.knowledge[number]["name"] in suspects]}
        if answer is not None and type(answer) is not bool:
            raise Mistake(f"it returned a {type(answer).__name__}; a check uses `assert`, or returns True or False")
        return {"answer": answer is not False, "why": f"{function.__name__} returned False"}

    def rebuild(self, told: dict[str, Any]) -> Node:
        node = object.__new__(self.node_class)
        node._knows = told["knows"] | {"cut": told["cut"]} if "cut" in told else told["knows"]
        node._step = ONLOOKER
        state = self.read_foreign(told) if self.node_class is Node else revive_fields(told["state"])
        vars(node).update(state, is_up=bool(told["up"]), is_correct=bool(told["correct"]))
        return node

    def read_foreign(self, told: dict[str, Any]) -> dict[str, Any]:
        """For a file of checks. An enum that a problem reads is its word, as in C."""
        if "shown" in told:
            return dict(copy.deepcopy(told["shown"]))
        state = revive_fields({**self.constants, **told["knows"]["settings"], **told["state"]}, has_classes=False)
        return state | {name: state[name].name.lower() for name in WORDS if hasattr(state.get(name), "name")}


ONLOOKER: Any = Onlooker()
