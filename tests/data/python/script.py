"""Drives asynet as a notebook would. It fails by an assertion."""
import html
import pathlib

import networkx

import asynet

graph = networkx.grid_2d_graph(2, 3)
networkx.set_edge_attributes(graph, "10ms", "delay")
graph.edges[(0, 0), (0, 1)]["delay"] = "500ms"
result = asynet.run("spanning-tree", topology=graph, net="sim")
assert result.ok and result["messages"] == 9, result
assert result.nodes["(0, 1)"]["parent"] == "(1, 1)", result.nodes
assert "✓ spanning-tree" in str(result)
assert result.page().lower().startswith("<!doctype html") and html.escape(result.page()) in result._repr_html_()

result = asynet.run("bully", net="sim", at=["0ms crash 4", "0ms crash 3"], set={"timeout": "1s"}, page=False)
assert result.facts["leader"] == "2" and result._repr_html_().startswith("<pre>")

rows = asynet.sweep("spanning-tree", seeds=[7], vary={"topology": ["ring:4", "random:8,1"], "delay": ["1ms"]})
assert [(row["topology"], row["seed"], row["messages"], row["ok"]) for row in rows] == [
    ("ring:4", 7, 5, True), ("random:8,1", 7, 49, True)], rows

here = pathlib.Path(__file__).parent
rows = asynet.sweep(here / "sins.py", vary={"sin": ["none", "exception"]}, seeds=range(1, 2))
assert rows[0]["failure"] is None and "ZeroDivisionError" in rows[1]["failure"], rows

result = asynet.explore("spanning-tree", networkx.complete_graph(3))
assert result.exhaustive and result.outcomes == 3 and "in all" in str(result)
result = asynet.explore("spanning-tree", "complete:3", checks=here / "shallow.py")
assert result.violated == "shallow" and "<iframe" in result._repr_html_()

try:
    asynet.run("spanning-tree", "ring:0")
    raise AssertionError("it was not refused")
except asynet.Error as error:
    assert error.status == 2 and "ring:0" in str(error)
print("done")
