# asynet run ./bully.py --at '0ms crash 4' --html run.html
# asynet run ./bully.py --delay 200ms
from __future__ import annotations

from asynet import Node, at_end, setting


class Bully(Node):
    """An election with timers: a node leads unless one with a larger UID answers it in time.

    Silence is taken for a crash, so the wait must be longer than a message and its answer take. This short
    version survives only crashes that come before it starts; `asynet explain bully` has the whole one.
    """

    problem = "election"
    graph = "complete"
    sample = "complete:5"
    timing = "timeouts"
    looks = {"leader": "caption"}

    patience_ms = setting(150, "how long to wait for an answer")

    def start(self) -> None:
        self.status = "unknown"
        self.leader: str | None = None
        for other in self.neighbours:
            if self.uid_of(other) > self.uid:
                self.send(other, "election")
        self.set_timer("silence", self.patience_ms)

    def on_election(self, sender: str) -> None:
        self.send(sender, "answer")

    def on_answer(self, sender: str) -> None:
        self.cancel_timer("silence")

    def on_silence(self) -> None:
        self.status, self.leader = "leader", self.name
        self.send_all("coordinator")

    def on_coordinator(self, sender: str) -> None:
        self.status, self.leader = "nonleader", sender


@at_end
def same_leader(nodes: dict[str, Bully]) -> None:
    """in the end all live nodes name the same leader"""
    leaders = {node.leader for node in nodes.values() if node.is_up}
    assert len(leaders) <= 1
