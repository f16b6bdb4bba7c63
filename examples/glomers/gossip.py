#!/usr/bin/env python3
"""Challenge 3: broadcast. Values travel in batches, by way of the first node, and again until they are acknowledged."""
from glomer import Body, Node


class Gossip(Node):
    interval = 0.1

    def __init__(self) -> None:
        super().__init__()
        self.values: set[int] = set()
        self.owed: dict[str, set[int]] = {}

    def on_topology(self, body: Body) -> Body:
        """The advice is ignored: in a star, no value needs more than two hops."""
        hub = self.names[0]
        self.owed = {neighbour: set() for neighbour in (self.others if self.name == hub else [hub])}
        return {}

    def learn(self, values: set[int]) -> None:
        for neighbour, owed in self.owed.items():
            if neighbour != self.message["src"]:
                owed |= values - self.values
        self.values |= values

    def on_broadcast(self, body: Body) -> Body:
        self.learn({body["message"]})
        return {}

    def on_gossip(self, body: Body) -> Body:
        self.learn(set(body["values"]))
        return {}

    def on_read(self, body: Body) -> Body:
        return {"messages": list(self.values)}

    def offer(self, neighbour: str, batch: list[int]) -> None:
        self.ask(neighbour, lambda _: self.owed[neighbour].difference_update(batch), type="gossip", values=batch)

    def tick(self) -> None:
        for neighbour, owed in self.owed.items():
            if owed:
                self.offer(neighbour, list(owed))


if __name__ == "__main__":
    Gossip().run()
