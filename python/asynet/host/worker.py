"""Answers asynet's requests, one at a time, and stops code that loops."""
from __future__ import annotations

import os
import signal
import traceback
from types import FrameType
from typing import Any, NoReturn

from .. import checks
from ..node import Node
from .algorithm import Algorithm
from .console import Console
from .judge import Judge
from .link import Link
from .mistakes import tell_error, tell_frames
from .shared import Warden
from .steps import Step, learn

TICK_SECONDS = 0.1
LOOP_SECONDS = 2
NODES_PER_TICK = 2000  # a check of a large network gets longer


class Watchdog:
    """Counts processor time, so a debugger or a busy machine is no cause. It ends the process, as an exception could
    be caught within the loop."""

    def __init__(self, link: Link, seconds: int) -> None:
        self.link = link
        self.seconds = seconds
        self.ticks = 0
        signal.signal(signal.SIGPROF, self.tick)
        signal.setitimer(signal.ITIMER_PROF, TICK_SECONDS, TICK_SECONDS)

    def tick(self, number: int, frame: FrameType | None) -> None:
        self.ticks += 1
        if self.ticks * TICK_SECONDS > self.seconds:
            self.stop()
            where = tell_frames(reversed(list(traceback.walk_stack(frame))))
            self.link.send({"error": f"it loops for ever: it has not returned after {self.seconds} seconds of "
                                     f"processor time{where}", "met_limit": True})
            os._exit(1)

    def stop(self) -> None:
        signal.setitimer(signal.ITIMER_PROF, 0)


class Worker:
    def __init__(self, link: Link, algorithm: Algorithm | None, warden: Warden, console: Console) -> None:
        self.link = link
        self.algorithm = algorithm  # None for a file of checks
        self.warden = warden
        self.console = console
        self.knowledge: dict[int, dict[str, Any]] = {}
        self.judge = Judge(algorithm.node_class if algorithm else Node, self.knowledge)
        self.watchdog = Watchdog(link, LOOP_SECONDS)
        console.before_debugging = self.pause_limits

    def serve(self) -> NoReturn:
        self.link.send({"ready": True, "pid": os.getpid()})
        while True:
            request = self.link.receive()
            self.watchdog.ticks = 0
            try:
                reply = self.check(request) if request["do"] == "check" else self.step(request)
            except BaseException as error:
                reply = {"error": tell_error(error)}
            self.console.end()
            if self.console.was_used:
                reply["printed"] = True
            self.watchdog.ticks = 0
            self.link.send(reply)

    def recall(self, told: dict[str, Any]) -> dict[str, Any]:
        """What a node knows. asynet says so only once."""
        if "knows" in told:
            self.knowledge[told["node"]] = learn(told["knows"])
        return self.knowledge[told["node"]]

    def step(self, request: dict[str, Any]) -> dict[str, Any]:
        assert self.algorithm
        knows = self.recall(request)
        self.console.begin(f"node {knows['name']}", request["output"])
        step = Step(self.algorithm, self.link, knows, request)
        reply = step.take()
        self.warden.check("give each node its own, as an attribute that start() sets", step.handler)
        return reply

    def check(self, request: dict[str, Any]) -> dict[str, Any]:
        _, check = checks.marked[request["check"]]
        self.console.begin(check.__name__, request["output"])
        self.watchdog.ticks = -(request["size"] // NODES_PER_TICK)
        for node in request["nodes"]:
            self.recall(node)
        reply = self.judge.check(request)
        self.warden.check("a check remembers nothing, so keep what it needs in the nodes' states", check)
        return reply

    def pause_limits(self) -> None:
        self.watchdog.stop()
        self.link.ask({"ask": "debugger"})
