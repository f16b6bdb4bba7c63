"""Uses what else a node can do: draws, its clock, notes, snapshots, settings and background work."""
from asynet import Node, setting, settled


class Features(Node):
    sample = "complete:3"
    tolerates = ("crashes", "restarts", "traitors")
    background = ("beat",)
    forgeable = ("coin",)
    looks = {"coin": "caption"}

    beats_wanted = setting(0, "how long to go on")
    reads_clock = setting(False)
    side = setting("heads", choices=("heads", "tails"))

    def start(self):
        self.coin = self.random(2)
        self.coins, self.beats, self.sent = {}, 0, 0
        self.note("tossed", coin=self.coin, side=self.side)
        for neighbour in self.neighbours:
            self.sent += 1
            self.send(to=neighbour, type="toss", coin=self.coin, honest=7)
        if self.reads_clock:
            self.born_ms = self.clock_ms
        if self.beats_wanted:
            self.set_timer("beat", 10)
        if self.is_root and self.side == "tails":
            self.snapshot()

    def on_toss(self, sender, coin, honest):
        self.coins[sender] = [coin, honest]
        self.last = sender

    def on_beat(self):
        self.beats += 1
        self.set_timer("beat", 10)

    def recorded(self, cut):
        self.caught = sorted((message.sender, message.type, message.fields["honest"]) for message in cut.messages)


@settled
def has_beaten_enough(nodes):
    return all(node.beats >= node.beats_wanted for node in nodes.values())
