"""Runs ghs and bellman-ford on random weighted graphs under random delays, and compares them with networkx."""
import json
import math
import random
import subprocess
import sys
from typing import Any

import networkx


def run(algorithm: str, graph: Any, seed: int, uids: list[int]) -> Any:
    listed = "".join(f"{a} {b} {weight!r}\n" for a, b, weight in graph.edges(data="weight"))
    order = list(dict.fromkeys(node for link in graph.edges for node in link))
    command = ["asynet", "run", algorithm, "-t", "-", "--read-as", "edges", "--net", "sim", "--json", "--root", "0",
               "--seed", str(seed), "--delay", "1ms..200ms", "--uids", ",".join(str(uids[node]) for node in order)]
    command += ["--directed"] if graph.is_directed() else []
    command += ["--jitter", "30ms", "--loss", "5%"] if seed % 5 == 0 else []
    return json.loads(subprocess.run(command, input=listed, text=True, stdout=subprocess.PIPE, check=True).stdout)


def weigh(graph: Any, seed: int) -> None:
    """All equal, with many ties and zeros, with few ties, or fractions."""
    for a, b in graph.edges:
        graph[a][b]["weight"] = [1, random.randint(0, 3), random.randint(1, 100), random.random()][seed % 4]


def compare_tree(graph: Any, seed: int, uids: list[int]) -> None:
    result = run("ghs", graph, seed, uids)
    links = sorted(graph.edges, key=lambda link: (graph.edges[link]["weight"], sorted(uids[node] for node in link)))
    networkx.set_edge_attributes(graph, {link: rank for rank, link in enumerate(links)}, "rank")
    tree = networkx.minimum_spanning_tree(graph, weight="rank")
    assert math.isclose(result["facts"]["weight"], networkx.minimum_spanning_tree(graph).size("weight")), seed
    for node in graph:
        assert set(result["nodes"][str(node)]["branches"]) == set(map(str, tree[node])), seed


def compare_paths(graph: Any, seed: int, uids: list[int]) -> None:
    nodes = run("bellman-ford", graph, seed, uids)["nodes"]
    distances = networkx.single_source_dijkstra_path_length(graph, 0)
    for node in graph:
        assert math.isclose(nodes[str(node)]["dist"], distances[node]), seed
        if node != 0:
            parent = int(nodes[str(node)]["parent"])
            assert math.isclose(distances[parent] + graph[parent][node]["weight"], distances[node]), seed


def compare(seed: int) -> None:
    random.seed(seed)
    size = random.randint(2, 40)
    graph = networkx.gnp_random_graph(size, random.random() ** 2, seed)
    graph.add_edges_from((node, random.randrange(node)) for node in range(1, size))
    uids = random.sample(range(1000), size)
    weigh(graph, seed)
    compare_tree(graph, seed, uids)
    compare_paths(graph, seed, uids)
    if seed % 7 == 0:
        directed = networkx.gnp_random_graph(size, 0.2, seed, directed=True)
        networkx.add_cycle(directed, range(size))
        weigh(directed, seed)
        compare_paths(directed, seed, uids)


graphs = int(sys.argv[1])
for number in range(graphs):
    compare(number)
print(graphs, "graphs agree")
