"""What the solutions share: a node that reads messages, answers them, and does something at intervals."""
import json
import os
import select
import time
from collections.abc import Callable
from typing import Any

Body = dict[str, Any]


class Node:
    """A message of type T goes to on_T(body). What that returns is the rest of the reply, T_ok; None is no reply."""

    interval = 0.2  # seconds between ticks

    def __init__(self) -> None:
        self.name = ""
        self.names: list[str] = []
        self.others: list[str] = []
        self.message: Body = {}  # the one being handled
        self.last_id = 0
        self.awaited: dict[int, Callable[[Body], None]] = {}

    def on_init(self, body: Body) -> Body:
        self.name, self.names = body["node_id"], body["node_ids"]
        self.others = [name for name in self.names if name != self.name]
        return {}

    def tick(self) -> None:
        pass

    def write(self, message: Body) -> None:
        print(json.dumps(message), flush=True)

    def send(self, to: str, **body: Any) -> None:
        self.write({"src": self.name, "dest": to, "body": body})

    def ask(self, to: str, then: Callable[[Body], None], **body: Any) -> None:
        self.last_id += 1
        self.awaited[self.last_id] = then
        self.send(to, msg_id=self.last_id, **body)

    def reply(self, request: Body, **fields: Any) -> None:
        body = request["body"]
        self.send(request["src"], **{"type": body["type"] + "_ok", "in_reply_to": body["msg_id"], **fields})

    def receive(self, message: Body) -> None:
        self.message, body = message, message["body"]
        if "in_reply_to" in body:
            self.awaited.pop(body["in_reply_to"], lambda repeated: None)(body)
        elif (fields := getattr(self, "on_" + body["type"])(body)) is not None:
            self.reply(message, **fields)

    def run(self) -> None:
        unended, next_tick = bytearray(), time.monotonic() + self.interval
        while True:
            if select.select([0], [], [], max(0, next_tick - time.monotonic()))[0]:
                if not (data := os.read(0, 1 << 20)):
                    return
                unended += data
                if b"\n" in data:
                    *lines, unended = unended.split(b"\n")
                    for line in lines:
                        self.receive(json.loads(line))
            if time.monotonic() >= next_tick:
                next_tick = time.monotonic() + self.interval
                self.tick()
