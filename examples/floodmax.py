# asynet run ./floodmax.py -t grid:3x3 --uids shuffled --html run.html
# asynet explore ./floodmax.py -t ring:4 --crashes 1
from asynet import Node


class FloodMax(Node):
    """An election in rounds: each node passes on the largest UID that it has heard of.

    No path has more than n - 1 links, so after that many rounds the largest UID has reached everyone.
    """

    problem = "election"
    graph = "strongly-connected"
    sample = "ring:6"

    def start(self) -> None:
        self.status = "unknown"
        self.max_uid = self.uid

    def pending(self) -> bool:
        return self.status == "unknown"

    def round(self) -> None:
        if self.round_number < self.size:
            self.send_all("largest", uid=self.max_uid)

    def on_largest(self, sender: str, uid: int) -> None:
        self.max_uid = max(self.max_uid, uid)

    def compute(self) -> None:
        if self.round_number >= self.size - 1:
            self.status = "leader" if self.max_uid == self.uid else "nonleader"
