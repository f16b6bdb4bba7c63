"""Lines of JSON to and from asynet."""
from __future__ import annotations

import json
import os
from typing import Any

encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
decode = json.JSONDecoder().raw_decode


class Link:
    def __init__(self, socket: int) -> None:
        self.incoming = open(socket, "rb", closefd=False)
        self.outgoing = socket

    def receive(self) -> Any:
        """Ends this process once asynet has gone."""
        line = self.incoming.readline()
        if not line:
            os._exit(0)
        return decode(line.decode())[0]

    def send(self, message: object) -> None:
        line = (encode(message) + "\n").encode()
        while line:
            line = line[os.write(self.outgoing, line):]

    def ask(self, question: dict[str, object]) -> int:
        self.send(question)
        return int(self.receive())
