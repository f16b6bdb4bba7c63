#!/usr/bin/env python3
"""Challenge 6: totally available transactions, at read committed.

A node runs each one by itself, and then tells the others what it left in each key. The writes of a transaction share a
Lamport stamp, and the greater stamp wins, so all nodes put all writes in one order.
"""
from typing import NamedTuple

from glomer import Body, Node


class Write(NamedTuple):
    clock: int
    node: str
    key: int
    value: int


class Transactions(Node):
    def __init__(self) -> None:
        super().__init__()
        self.clock = 0
        self.latest: dict[int, Write] = {}
        self.owed: dict[str, set[Write]] = {}

    def on_txn(self, body: Body) -> Body:
        self.clock += 1
        steps, written = [], {}
        for function, key, value in body["txn"]:
            if function == "w":
                written[key] = self.latest[key] = Write(self.clock, self.name, key, value)
            steps.append([function, key, self.latest[key].value if key in self.latest else None])
        for other in self.others:
            self.owed.setdefault(other, set()).update(written.values())
        return {"txn": steps}

    def on_replicate(self, body: Body) -> Body:
        for write in map(Write._make, body["writes"]):
            self.clock = max(self.clock, write.clock)
            self.latest[write.key] = max(write, self.latest.get(write.key, write))
        return {}

    def offer(self, other: str, batch: list[Write]) -> None:
        self.ask(other, lambda _: self.owed[other].difference_update(batch), type="replicate", writes=batch)

    def tick(self) -> None:
        for other, owed in self.owed.items():
            if owed:
                self.offer(other, list(owed))


if __name__ == "__main__":
    Transactions().run()
