"""Loads a user's file once, and forks a worker for each process of asynet that asks. A fork costs a millisecond, where
starting Python for each of a hundred nodes would cost seconds."""
from __future__ import annotations

import contextlib
import fcntl
import gc
import os
import signal
import socket
import sys
import traceback
from typing import Any, NoReturn

from .. import checks
from .algorithm import Algorithm, describe_checks
from .console import Console
from .link import Link
from .mistakes import tell_error
from .purity import PURE_MODULES, find_impurity, forbid_chance_and_time
from .shared import Warden
from .source import Source
from .worker import Watchdog, Worker

PROTOCOL = 1
CONTROL = 3  # a socket from asynet
LOADING_SECONDS = 10  # enough to import a large library


class Server:
    def __init__(self, role: str, path: str) -> None:
        self.console = Console()
        self.console.install()
        self.console.begin(os.path.basename(path), "shown")
        forbid_chance_and_time()
        self.source = Source(path)
        self.warden = Warden(self.source)
        module = self.source.run()
        modules = self.source.import_early(PURE_MODULES)
        self.console.end()
        self.algorithm = Algorithm(self.source, module) if role == "algorithm" else None
        self.checks = describe_checks()
        self.warden.begin(modules + [(check.__name__, check) for _, check in checks.marked])
        self.workers: set[int] = set()

    def describe(self) -> dict[str, Any]:
        return {"protocol": PROTOCOL, "checks": self.checks, "weighted": self.source.uses_method("weight"),
                "cuts": self.source.uses_method("link_is_cut"),
                "impurity": find_impurity(self.source) or self.warden.shared.impurity,
                **(self.algorithm.describe() if self.algorithm else {})}

    def serve(self) -> NoReturn:
        control = socket.socket(fileno=CONTROL)
        gc.freeze()  # or else each worker's collector would write to, and so copy, all that is loaded
        while sockets := socket.recv_fds(control, 1, 2)[1]:
            self.workers -= {worker for worker in self.workers if os.waitpid(worker, os.WNOHANG)[0]}
            with contextlib.suppress(OSError):  # asynet finds its sockets closed, and says why
                worker = os.fork()
                if not worker:
                    control.close()
                    self.work(*sockets)
                self.workers.add(worker)
            for descriptor in sockets:
                os.close(descriptor)
        for worker in self.workers:
            os.kill(worker, signal.SIGKILL)
        for worker in self.workers:
            os.waitpid(worker, 0)
        os._exit(0)

    def work(self, link: int, lifeline: int) -> NoReturn:
        try:
            die_when_closed(lifeline)
            Worker(Link(link), self.algorithm, self.warden, self.console).serve()
        except ConnectionError:
            pass
        except BaseException:
            traceback.print_exc(file=sys.__stderr__)
        os._exit(1)


def die_when_closed(lifeline: int) -> None:
    """The kernel sends the signal, so it works whatever the user's code is doing, and even if asynet is killed."""
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def main(role: str, path: str) -> NoReturn:
    link = Link(CONTROL)
    watchdog = Watchdog(link, LOADING_SECONDS)
    try:
        server = Server(role, path)
        link.send(server.describe())
    except BaseException as error:
        link.send({"error": tell_error(error)})
        os._exit(1)
    watchdog.stop()
    server.serve()
