from asynet import Node


class OnePhase(Node):
    """The root commits without asking."""

    problem = "atomic-commit"
    sample = "star:3"

    def start(self):
        self.decision = None
        if self.is_root:
            self.decision = 1
            self.send_all("commit")

    def on_commit(self, sender):
        self.decision = 1
