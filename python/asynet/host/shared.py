"""Globals, and what else all nodes would share, such as a list in the body of a class. No step may change them."""
from __future__ import annotations

import enum
import re
import types
from collections import deque
from typing import Any, Iterable

from ..node import Known
from ..settings import Setting
from .mistakes import Mistake, own_files

CONSTANTS = (type(None), int, float, complex, str, bytes, range, type, enum.Enum, re.Pattern, Known, Setting,
             types.ModuleType, types.BuiltinFunctionType, types.GenericAlias, types.GetSetDescriptorType,
             types.MemberDescriptorType)
CONSTANT_KINDS = ("typing", "__future__", "fractions", "operator", "UnionType", "_tuplegetter", "_abc_data",
                  "_lru_cache_wrapper", "Struct")
EMPTY_CELL = types.CellType()


class Shared:
    """Holds everything that can be reached from the user's modules and can change, beside a shallow copy of it."""

    def __init__(self, modules: list[types.ModuleType]) -> None:
        self.modules = {module.__name__ for module in modules}
        self.seen: set[int] = set()
        self.names: list[str] = []  # that of a namespace is the prefix of its members' names
        self.live: list[Any] = []
        self.impurity: str | None = None
        for module in modules:
            self.watch_namespace("", vars(module))
        self.copies = [shallow_copy(value) for value in self.live]

    def watch_namespace(self, prefix: str, namespace: Any) -> None:
        self.names.append(prefix)
        self.live.append(namespace)
        for name, value in namespace.items():
            if not name.startswith("__") or isinstance(value, types.FunctionType):
                self.watch(prefix + name, value)

    def watch_all(self, name: str, values: Iterable[object]) -> None:
        for value in values:
            self.watch(name, value)

    def watch(self, name: str, value: Any) -> None:
        if id(value) in self.seen:
            return
        self.seen.add(id(value))
        if isinstance(value, (list, set, dict, deque, bytearray)):
            self.names.append(name)
            self.live.append(value)
            self.watch_all(name, value.values() if isinstance(value, dict) else value)
        elif isinstance(value, (tuple, frozenset)):
            self.watch_all(name, value)
        elif isinstance(value, (staticmethod, classmethod)):
            self.watch(name, value.__func__)
        elif isinstance(value, property):
            self.watch_all(name, (value.fget, value.fset))
        elif isinstance(value, types.FunctionType):
            self.watch_function(name, value)
        elif isinstance(value, type) and value.__module__ in self.modules and not issubclass(value, enum.Enum):
            self.watch_namespace(f"{name}.", vars(value))
        elif isinstance(value, CONSTANTS) or {type(value).__module__, type(value).__name__} & set(CONSTANT_KINDS):
            pass
        elif type(value).__module__ in self.modules and hasattr(value, "__dict__"):
            self.watch_namespace(f"{name}.", vars(value))
        elif not self.impurity:
            self.impurity = f"keeps a {type(value).__name__} in {name}, whose changes asynet cannot see"

    def watch_function(self, name: str, function: types.FunctionType) -> None:
        if function.__code__.co_filename not in own_files:
            return
        self.watch_all(f"a default argument of {name}", (function.__defaults__, function.__kwdefaults__))
        self.watch_namespace(f"{name}.", vars(function))
        for variable, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
            if variable != "__class__" and cell != EMPTY_CELL:
                self.names.append(variable)
                self.live.append(cell)
                self.watch(variable, cell.cell_contents)

    def check(self, advice: str) -> None:
        if self.live == self.copies:
            return
        for name, value, copy in zip(self.names, self.live, self.copies):
            changed = find_change(name, value, copy) if value != copy else None
            if changed:
                raise Mistake(f"it changed {changed}, which is global, so no search or replay can follow it; {advice}")
        self.copies = [shallow_copy(value) for value in self.live]


def shallow_copy(value: Any) -> Any:
    return types.CellType(value.cell_contents) if isinstance(value, types.CellType) else value.copy()


def find_change(name: str, value: Any, copy: Any) -> str | None:
    """None if Python itself made it, as it keeps notes such as __slotnames__ in namespaces."""
    if name and not name.endswith("."):
        return name
    missing = object()
    for member in {**copy, **value}:
        if not member.startswith("__") and value.get(member, missing) is not copy.get(member, missing):
            return f"{name}{member}"
    return None
