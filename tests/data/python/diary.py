"""The same as ../diary.c, without its setting."""
from asynet import Node


class Diary(Node):
    sample = "complete:4"
    tolerates = ("crashes", "restarts")
    stable = ("lives", "before", "after", "told", "log")
    lives = before = after = 0
    told: set[str] = set()
    log: list[dict[str, object]] = []

    def start(self) -> None:
        self.lives += 1
        self.heard = 0
        self.log.append({"life": self.lives, "word": "born"})
        for neighbour in self.neighbours if self.lives == 1 else ():
            self.before += 1
            self.told.add(neighbour)
            self.send(neighbour, "hello")
            self.after += 1

    def on_hello(self, sender: str) -> None:
        self.heard += 1
