"""A dict comes back sorted, where plain Python keeps the order of insertion. This warns whoever may rely on that."""
from __future__ import annotations

import ast
import dataclasses
import os
from collections import deque
from typing import Any, Iterable, Mapping, NamedTuple

from .console import warn
from .mistakes import tell_line
from .values import SIMPLE, in_order

BLIND_FUNCTIONS = {"all", "any", "bool", "frozenset", "len", "max", "min", "print", "set", "sorted", "sum"}
BLIND_PLACES = (ast.Assert, ast.Compare, ast.Expr, ast.If, ast.SetComp, ast.UnaryOp, ast.While)
PASSING_PLACES = (ast.Attribute, ast.BoolOp, ast.comprehension, ast.GeneratorExp, ast.ListComp)
WHOLE_METHODS = {"copy", "elements", "items", "keys", "most_common", "popitem", "values"}


class Use(NamedTuple):
    depth: int  # 0 for `votes`, and 1 for `votes[term]`
    path: str
    line: int


class OrderWatch:
    def __init__(self, trees: Mapping[str, ast.Module]) -> None:
        self.uses: dict[str, Use] = {}  # for each attribute or variable, the outermost use that may see an order
        for path, tree in trees.items():
            parents = {child: part for part in ast.walk(tree) for child in ast.iter_child_nodes(part)}
            for part in parents:
                if isinstance(part, (ast.Attribute, ast.Name)) and (depth := depth_of_use(part, parents)) is not None:
                    name = f"self.{part.attr}" if isinstance(part, ast.Attribute) else part.id
                    use = Use(depth, path, part.lineno)
                    self.uses[name] = min(use, self.uses.get(name, use))
        # Of all workers, only the one that reads this byte warns.
        self.turn, writer = os.pipe()
        os.write(writer, b"!")
        os.close(writer)

    def look_at(self, prefix: str, fields: Mapping[str, object]) -> None:
        for name, value in fields.items():
            use = type(value) not in SIMPLE and self.uses.get(prefix + name)
            if use and has_unsorted(value, use.depth):
                self.uses = {}
                if os.read(self.turn, 1):
                    warn(f"a dict in {prefix}{name} comes back sorted by its keys, so no run or search tries the order "
                         "in which it was filled. If that order matters here, keep it in a list; if not, write "
                         f"sorted(...){tell_line(use.path, use.line, '')}")


def depth_of_use(part: ast.AST, parents: Mapping[ast.AST, ast.AST]) -> int | None:
    """Follows a value outwards through its expression. None if it ends where no order can be seen."""
    depth = 0
    while isinstance(getattr(part, "ctx", ast.Load()), ast.Load):
        parent = parents[part]
        if isinstance(part, ast.ListComp) and not is_blind_call(parent):
            return depth
        if isinstance(parent, BLIND_PLACES) or is_blind_call(parent) or is_sent(part, parents):
            return None
        if isinstance(parent, (ast.Subscript, ast.Attribute)) and getattr(parent, "attr", "") not in WHOLE_METHODS:
            depth += 1
        elif isinstance(parent, ast.Attribute) and parent.attr in ("popitem", "most_common"):
            return depth
        elif not isinstance(parent, PASSING_PLACES) and getattr(parent, "func", None) is not part:
            return depth
        part = parent
    return None


def is_blind_call(part: ast.AST) -> bool:
    """With a key, the first among equals wins."""
    return (isinstance(part, ast.Call) and getattr(part.func, "id", None) in BLIND_FUNCTIONS
            and all(keyword.arg != "key" for keyword in part.keywords))


def is_sent(part: ast.AST, parents: Mapping[ast.AST, ast.AST]) -> bool:
    call = parents[parents[part]] if isinstance(parents[part], ast.keyword) else None
    return isinstance(call, ast.Call) and getattr(call.func, "attr", None) in ("send", "send_all", "note")


def has_unsorted(value: Any, depth: int) -> bool:
    """Whether a dict at that depth, or below it, is out of order."""
    parts: Iterable[object] = ()
    if isinstance(value, dict):
        if depth <= 0 and list(value) != in_order(value):
            return True
        parts = value.values()
    elif isinstance(value, (list, tuple, deque)):
        parts = value
    elif dataclasses.is_dataclass(value):
        parts = [getattr(value, field.name) for field in dataclasses.fields(value)]
    return any(has_unsorted(part, depth - 1) for part in parts if type(part) not in SIMPLE)
