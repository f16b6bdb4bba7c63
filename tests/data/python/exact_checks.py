from asynet import at_end


@at_end
def as_they_are(nodes):
    node = nodes["1"]
    vote, = node.by_term[2]
    assert node.sum[0] == 0.1 + 0.2 and node.big == 10**20
    assert node.by_term == {2: {vote}, 10: (b"a", float("inf"))} and vote.term == vote["term"] == 2
    assert node.stamp == (1, "a") and node.stamp.owner == "a"
    assert node.status == "leader" and node.level > 1 and node.level.name == "HIGH"
    assert node.side == "TAILS" and node.side.value == 2
    assert node.quorum == {1: 5} and node.retries == 4
