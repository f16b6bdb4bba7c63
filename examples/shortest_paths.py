"""Run it with: asynet run ./shortest_paths.py --weight 1..9"""
import math

from asynet import Node


class ShortestPaths(Node):
    """A node believes the lightest path that it has heard of so far."""

    problem = "shortest-paths"
    sample = "grid:2x3"

    def start(self) -> None:
        self.parent: str | None = None
        self.dist = math.inf
        if self.is_root:
            self.dist = 0
            self.send_all("dist", dist=self.dist)

    def on_dist(self, sender: str, dist: float) -> None:
        if dist + self.weight(sender) < self.dist:
            self.parent, self.dist = sender, dist + self.weight(sender)
            self.send_all("dist", but=sender, dist=self.dist)
