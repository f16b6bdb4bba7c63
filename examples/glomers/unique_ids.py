#!/usr/bin/env python3
"""Challenge 2: no two nodes have the same name, so none needs to ask another."""
from glomer import Body, Node


class UniqueIds(Node):
    count = 0

    def on_generate(self, body: Body) -> Body:
        self.count += 1
        return {"id": f"{self.name}-{self.count}"}


if __name__ == "__main__":
    UniqueIds().run()
