"""The root picks among offers that it has stored in the wrong order."""
from asynet import Node


class Offers(Node):
    sample = "star:3"

    def start(self):
        self.offers = {"2": [1], "1": [2]}
        self.send_all("pick", bids=self.offers)

    def on_pick(self, sender, bids):
        if self.offers and "1" in self.offers:
            self.best = max(self.offers.values()), sum(len(offer) for offer in bids.values())
        for name in sorted(self.offers):
            self.last = [price for price in self.offers[name]], bids.get(name)
        # MORE
