"""Fails only if `go` takes between 3 and 7 ms, when nothing else is due."""
from asynet import Node, invariant


class Window(Node):
    timing = "timeouts"

    def start(self):
        self.is_open = self.clashed = False
        if self.is_root:
            self.send_all("go")
        else:
            self.set_timer("opens", 13)
            self.set_timer("closes", 17)

    def on_go(self, sender):
        self.set_timer("work", 10)

    def on_opens(self):
        self.is_open = True

    def on_closes(self):
        self.is_open = False

    def on_work(self):
        self.clashed = self.is_open


@invariant
def never_while_open(nodes):
    assert not any(node.clashed for node in nodes.values())
