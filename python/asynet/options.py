"""Keyword arguments as the words of a command, and a graph as its input."""
from __future__ import annotations

import json
import os
from typing import Any, Iterable, Mapping, Protocol, Union

REPEATABLE = ("at", "byzantine", "clock", "link", "set", "vary")
COORDINATES = ("lat", "lon", "latitude", "longitude")


class Graph(Protocol):
    """What is needed of a networkx graph."""

    @property
    def nodes(self) -> Any: ...

    @property
    def edges(self) -> Any: ...

    def is_directed(self) -> bool: ...


Path = Union[str, "os.PathLike[str]"]
Topology = Union[Path, Graph]


def spell_options(options: Mapping[str, object]) -> list[str]:
    words = []
    for keyword, value in options.items():
        name = keyword.replace("_", "-")
        if value is True:
            words.append(f"--{name}")
        elif value is not None and value is not False:
            words += [f"--{name}={text}" for text in spell_values(name, value)]
    return words


def spell_values(name: str, value: object) -> list[str]:
    """One text for each time that the option is given."""
    if isinstance(value, Mapping):
        # A semicolon after each value keeps one with spaces or commas whole.
        end = ";" if name == "vary" else ""
        between = "=" if name in ("set", "vary") else ":"
        return [f"{key}{between}{spell(item, end)}" for key, item in value.items()]
    if name in REPEATABLE and is_several(value):
        return [spell(item) for item in as_list(value)]
    if name == "seeds" and is_several(value):
        return [spell_seeds(value)]
    return [spell(value)]


def spell_seeds(seeds: object) -> str:
    """As ranges, since to the command a bare N means 1..N."""
    if isinstance(seeds, range) and seeds.step == 1:
        return f"{seeds.start}..{seeds.stop - 1}"
    return ",".join(f"{seed}..{seed}" for seed in as_list(seeds))


def spell(value: object, end: str = "") -> str:
    if is_several(value):
        items = [spell(item) for item in as_list(value)]
        return "".join(item + end for item in items) if end else ",".join(items)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(os.fspath(value) if isinstance(value, os.PathLike) else value)


def is_several(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def as_list(values: Any) -> list[object]:
    return list(values)


def spell_graph(graph: Graph) -> str:
    """In networkx's node-link form. A node's name is its str()."""
    if not hasattr(graph, "edges"):
        raise TypeError(f"a topology is a spec, a path or a networkx graph, and not a {type(graph).__name__}")
    if len({str(node) for node in graph.nodes}) < len(graph.nodes):
        raise ValueError("two nodes of the graph have the same str(), which is to be their name")
    nodes = [{"id": str(node), **{key: value for key, value in data.items() if str(key).lower() in COORDINATES}}
             for node, data in graph.nodes(data=True)]
    links = [{**{str(key): value for key, value in data.items()}, "source": str(a), "target": str(b)}
             for a, b, data in graph.edges(data=True)]
    return json.dumps({"directed": graph.is_directed(), "nodes": nodes, "links": links}, default=str)
