#!/usr/bin/env python3
"""Challenge 4: a counter on seq-kv. Each node writes its own total to a key of its own, so no two writes conflict."""
from glomer import Body, Node


class Counter(Node):
    def __init__(self) -> None:
        super().__init__()
        self.totals: dict[str, int] = {}

    def on_add(self, body: Body) -> None:
        request = self.message
        self.totals[self.name] = self.totals.get(self.name, 0) + body["delta"]
        self.ask("seq-kv", lambda _: self.reply(request), type="write", key=self.name, value=self.totals[self.name])

    def on_read(self, body: Body) -> Body:
        return {"value": sum(self.totals.values())}

    def fetch(self, other: str) -> None:
        self.ask("seq-kv", lambda answer: self.totals.update({other: answer.get("value", 0)}), type="read", key=other)

    def tick(self) -> None:
        for other in self.others:
            self.fetch(other)


if __name__ == "__main__":
    Counter().run()
