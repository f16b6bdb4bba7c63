#!/usr/bin/env python3
"""Challenge 1: say it back."""
from glomer import Body, Node


class Echo(Node):
    def on_echo(self, body: Body) -> Body:
        return {"echo": body["echo"]}


if __name__ == "__main__":
    Echo().run()
