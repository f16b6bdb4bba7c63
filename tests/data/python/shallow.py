"""An instructor's checks, for any spanning tree."""
from asynet import at_end, invariant


@invariant
def root_has_no_parent(nodes):
    assert all(node.parent is None for node in nodes.values() if node.is_root)


@at_end
def shallow(nodes):
    for node in nodes.values():
        assert node.is_root or node.parent == node.root
