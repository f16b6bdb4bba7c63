"""Prints the nodes, links and total delay of the files f.* as networkx reads them."""
import inspect
import json

import networkx

with open("f.json") as file:
    keywords = {"edges": "links"} if "edges" in inspect.signature(networkx.node_link_graph).parameters else {}
    graphs = [networkx.node_link_graph(json.load(file), **keywords)]
graphs += [networkx.read_edgelist("f.edges", delimiter="\t"), networkx.read_gml("f.gml")]
for graph in *graphs, networkx.read_graphml("f.graphml"):
    print(len(graph), graph.size(), graph.size("delay"))
