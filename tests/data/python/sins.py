"""Node 1 makes the mistake that `--set sin=NAME` chooses, when the root's ping arrives."""
import random
import time

from asynet import Node, invariant, setting

pings = 0


def divide(number):
    return number / 0


class Sins(Node):
    sample = "line:2"
    sin = setting("none")
    seen = []

    def start(self):
        self.parent = None
        if self.is_root:
            self.send_all("ping", hops=1)

    def on_ping(self, sender, hops):
        global pings
        self.parent = sender
        if self.sin == "exception":
            divide(hops)
        if self.sin == "handler":
            self.send(sender, "pong", hops=2)
        if self.sin == "field":
            self.send(sender, "ping", hopps=2)
        if self.sin == "stranger":
            self.send("7", "ping", hops=2)
        if self.sin == "state":
            self.later = [lambda: None]
        if self.sin == "parent":
            self.parent = 0
        if self.sin == "random":
            random.choice([1, 2])
        if self.sin == "time":
            time.time()
        if self.sin == "global":
            pings += 1
        if self.sin == "shared":
            self.seen.append(sender)
        if self.sin == "typo":
            self.send(to=self.neighbors[0], type="ping", hops=2)
        if self.sin == "huge":
            self.blob = "x" * 20_000_000
        if self.sin == "print":
            print("got", hops, "\033[2J")
        if self.sin == "breakpoint":
            breakpoint()
        if self.sin == "but-list":
            self.send_all("ping", but=[sender], hops=2)
        if self.sin == "but-int":
            self.send_all("ping", but=0, hops=2)
        if self.sin == "unnamed":
            self.send_all("ping", 2)
        if self.sin == "size":
            self.size = 99
        if self.sin == "crashed":
            self.crashed = set()
        while self.sin == "loop":
            pass


@invariant
def looks_at_nodes(nodes):
    if nodes["1"].sin == "check" and nodes["1"].parent:
        nodes["1"].missing
    return [] if nodes["1"].sin == "verdict" else None
