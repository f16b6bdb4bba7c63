"""Each node takes its lightest link. That is safe, and on some graphs it is the whole tree."""
from asynet import Node


class Lightest(Node):
    problem = "mst"

    def start(self) -> None:
        lightest = min(self.neighbours, key=self.weight)
        self.branches = {lightest}
        self.send(lightest, "take")

    def on_take(self, sender: str) -> None:
        self.branches.add(sender)
