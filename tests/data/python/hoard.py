"""Keeps a list that grows at its end, a queue, a set and a dictionary, all of them long."""
from asynet import Node


class Hoard(Node):
    sample = "line:1"

    def start(self) -> None:
        self.log: list[int] = []
        self.queue = list(range(100))
        self.seen: set[int] = set()
        self.table: dict[str, int] = {}
        self.set_timer("tick", 1)

    def on_tick(self) -> None:
        count = len(self.log)
        self.log.append(count % 7)
        self.queue = self.queue[1:] + [count % 150]
        self.seen.add(count * 37 % 1000)
        self.table[f"k{count}"] = count
        if count % 5 == 4:
            del self.table[f"k{count - 3}"]
        if count < 199:
            self.set_timer("tick", 1)
