# asynet run ./my_tree.py -t grid:3x3 --html run.html
# asynet explore ./my_tree.py -t complete:4
from __future__ import annotations

from asynet import Node, invariant


class Tree(Node):
    """The sender of the first search to arrive is the parent."""

    problem = "spanning-tree"  # which brings its properties, report and pictures
    sample = "ring:6"

    def start(self) -> None:
        # All that a node remembers lives in its attributes.
        self.parent: str | None = None
        self.depth = 0
        if self.is_root:
            self.send_all("search", depth=0)

    def on_search(self, sender: str, depth: int) -> None:
        if self.parent is None and not self.is_root:
            self.parent, self.depth = sender, depth + 1
            self.send_all("search", but=sender, depth=self.depth)


@invariant
def deeper_than_parent(nodes: dict[str, Tree]) -> None:
    """each node is one deeper than its parent"""
    for node in nodes.values():
        assert node.parent is None or node.depth == nodes[node.parent].depth + 1
