#!/usr/bin/env python3
"""Challenge 5: logs. The first node keeps them all, and the others pass their clients' requests on to it."""
from glomer import Body, Node

LONGEST_POLL = 20


class KafkaLog(Node):
    def __init__(self) -> None:
        super().__init__()
        self.logs: dict[str, list[int]] = {}
        self.committed: dict[str, int] = {}

    def receive(self, message: Body) -> None:
        if self.names and self.name != self.names[0]:
            self.write({**message, "dest": self.names[0]})
        else:
            super().receive(message)

    def on_send(self, body: Body) -> Body:
        log = self.logs.setdefault(body["key"], [])
        log.append(body["msg"])
        return {"offset": len(log) - 1}

    def entries(self, key: str, first: int) -> list[tuple[int, int]]:
        return list(enumerate(self.logs.get(key, [])[first:first + LONGEST_POLL], first))

    def on_poll(self, body: Body) -> Body:
        return {"msgs": {key: self.entries(key, first) for key, first in body["offsets"].items()}}

    def on_commit_offsets(self, body: Body) -> Body:
        for key, offset in body["offsets"].items():
            self.committed[key] = max(offset, self.committed.get(key, 0))
        return {}

    def on_list_committed_offsets(self, body: Body) -> Body:
        return {"offsets": {key: self.committed[key] for key in body["keys"] if key in self.committed}}


if __name__ == "__main__":
    KafkaLog().run()
