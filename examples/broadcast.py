#!/usr/bin/env python3
"""A node for Maelstrom's broadcast workload: it floods each new value along the advised topology.

    asynet run --exec 'python3 broadcast.py' --workload broadcast -t grid:5x5 --delay 100ms

It never retries, since the reliable channel does: a partition that heals is only a delay.
"""
import json
import sys
from typing import Any


class Node:
    def __init__(self) -> None:
        self.name = ""
        self.neighbours: list[str] = []
        self.values: set[int] = set()

    def send(self, destination: str, body: dict[str, Any]) -> None:
        print(json.dumps({"src": self.name, "dest": destination, "body": body}), flush=True)

    def learn(self, value: int, source: str) -> None:
        if value in self.values:
            return
        self.values.add(value)
        for neighbour in self.neighbours:
            if neighbour != source:
                self.send(neighbour, {"type": "broadcast", "message": value})

    def receive(self, source: str, body: dict[str, Any]) -> None:
        reply: dict[str, Any] = {"type": body["type"] + "_ok", "in_reply_to": body.get("msg_id")}
        if body["type"] == "init":
            self.name = body["node_id"]
        elif body["type"] == "topology":
            self.neighbours = body["topology"][self.name]
        elif body["type"] == "broadcast":
            self.learn(body["message"], source)
        elif body["type"] == "read":
            reply["messages"] = sorted(self.values)
        if "msg_id" in body:
            self.send(source, reply)


def main() -> None:
    node = Node()
    for line in sys.stdin:
        message = json.loads(line)
        node.receive(message["src"], message["body"])


if __name__ == "__main__":
    main()
