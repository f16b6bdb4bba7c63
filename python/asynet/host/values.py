"""State and messages as JSON, in one canonical form: equal values give the same JSON, and come back the same way.

What JSON lacks is written {"$": KIND, "is": CONTENTS}. asynet shows only the contents.
"""
from __future__ import annotations

import dataclasses
import enum
import functools
import json
import math
import sys
from collections import Counter, defaultdict, deque
from typing import Any, Callable, Iterable, Mapping

from .mistakes import Mistake
from .standins import stand_in

LARGEST_INT = 2**63 - 2  # asynet has 64 bits, and keeps the last number for None
ALLOWED = "None, bool, int, float, str, bytes, tuple, list, set, dict, enum and dataclass"
SIMPLE = frozenset((type(None), bool, int, float, str))
FACTORIES = {kind.__name__: kind for kind in (bool, int, float, str, tuple, list, set, dict)}
CONSTRUCTORS: dict[str, Callable[[Any], object]] = {
    "int": functools.partial(int, base=0),
    "float": float,
    "str": lambda escaped: escaped.encode().decode("unicode_escape"),
    "bytes": bytes.fromhex,
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "Counter": Counter,
    "pairs": dict,
    "numbered": lambda items: {key: items[str(key)] for key in sorted(map(int, items))},
}


class Unfit(Exception):
    """Says what a value holds that has no JSON."""


def flatten_fields(fields: Mapping[str, object], subject: str) -> dict[str, Any]:
    """A copy that later changes cannot reach. For an error, `subject` names a field: "self.{} cannot be state"."""
    flat = {}
    for name, value in fields.items():
        try:
            flat[name] = flatten(value)
        except Unfit as unfit:
            raise Mistake(f"{subject.format(name)}, as it holds {unfit}") from None
        except RecursionError:
            raise Mistake(f"{subject.format(name)}, as it contains itself, or nests too deep") from None
    return flat


def flatten(value: Any) -> Any:
    kind: Any = type(value)
    if kind is int:
        return value if -LARGEST_INT <= value <= LARGEST_INT else tagged("int", spell_large(value))
    if kind is str:
        return value if is_plain(value) else tagged("str", value.encode("unicode_escape").decode())
    if value is None or kind is bool:
        return value
    if kind is float:
        return value if math.isfinite(value) else tagged("float", repr(value))
    if kind is list:
        return [flatten(item) for item in value]
    if kind is dict:
        return flatten_dict(value)
    if kind is tuple:
        return tagged("tuple", [flatten(item) for item in value])
    if kind is set or kind is frozenset:
        return tagged(kind.__name__, [flatten(item) for item in in_order(value)])
    if kind is bytes:
        return tagged("bytes", value.hex())
    if kind is deque:
        return {**tagged("deque", [flatten(item) for item in value]), "maxlen": value.maxlen}
    if kind is Counter:
        return tagged("Counter", flatten_dict(value))
    if kind is defaultdict:
        if value.default_factory not in FACTORIES.values():
            raise Unfit(f"a defaultdict whose factory is none of {', '.join(FACTORIES)}")
        return {**tagged("defaultdict", flatten_dict(value)), "factory": value.default_factory.__name__}
    return {**tagged(name_of(kind), flatten_instance(value)), **describe_class(value)}


def is_plain(text: str) -> bool:
    """Whether JSON can hold it for asynet: it has no zero, and no half of a character."""
    return text.isprintable() or not any(letter == "\0" or "\ud800" <= letter <= "\udfff" for letter in text)


def tagged(kind: str, contents: object) -> dict[str, object]:
    return {"$": kind, "is": contents}


def spell_large(number: int) -> str:
    """Python refuses to write thousands of decimal digits."""
    return str(number) if number.bit_length() < 2000 else hex(number)


def in_order(keys: Iterable[Any]) -> list[Any]:
    return sorted(keys) if {type(key) for key in keys} in ({str}, {int}) else sorted(keys, key=rank)


def rank(key: Any) -> tuple[int, Any]:
    """Orders any two keys, and those that Python can compare as it does."""
    if isinstance(key, (int, float)) and key == key:
        return 0, key
    if isinstance(key, str):
        return 1, key
    if isinstance(key, tuple):
        return 2, [rank(item) for item in key]
    return 3, json.dumps(flatten(key), sort_keys=True)


def flatten_dict(items: dict[Any, Any]) -> dict[str, Any]:
    if all(type(key) is str and key != "$" and is_plain(key) for key in items):
        return {key: flatten(value) for key, value in items.items()}  # asynet sorts the keys of an object
    if all(type(key) is int for key in items):
        return tagged("numbered", {str(key): flatten(value) for key, value in items.items()})
    return tagged("pairs", [[flatten(key), flatten(items[key])] for key in in_order(items)])


def flatten_instance(value: Any) -> Any:
    if isinstance(value, enum.Enum):
        return value.name if value.name in type(value).__members__ else value.value  # flags combine without a name
    kind: Any = type(value)
    members = {name: getattr(value, name) for name in field_names(kind)}
    return {name: flatten(member) for name, member in {**members, **getattr(value, "__dict__", {})}.items()}


def describe_class(value: Any) -> dict[str, object]:
    """What a stand-in needs beside the contents."""
    if isinstance(value, enum.Enum):
        inner = flatten(value.value) if type(value.value) in SIMPLE else None
        bases = {"base": base.__name__ for base in (int, str) if isinstance(value, base) and type(inner) is base}
        return {"value": inner, **bases}
    return {"fields": field_names(type(value))} if isinstance(value, tuple) else {}


@functools.cache
def field_names(kind: Any) -> tuple[str, ...]:
    return tuple(kind._fields if issubclass(kind, tuple) else (field.name for field in dataclasses.fields(kind)))


@functools.cache
def name_of(kind: Any) -> str:
    """The name by which any process finds an enum, a dataclass or a named tuple again."""
    name = f"{kind.__module__}:{kind.__qualname__}"
    is_named_tuple = issubclass(kind, tuple) and hasattr(kind, "_fields")
    if not (issubclass(kind, enum.Enum) or is_named_tuple or dataclasses.is_dataclass(kind)):
        raise Unfit(f"a value of the type {kind.__name__}; use {ALLOWED}")
    if dataclasses.is_dataclass(kind) and getattr(kind, "__eq__") is object.__eq__:
        raise Unfit(f"a {kind.__qualname__}, which with eq=False would equal nothing after this step")
    if class_named(name) is not kind:
        raise Unfit(f"a value of the class {kind.__name__}, which must stand under that name at the top of a file")
    return name


@functools.cache
def class_named(name: str) -> Any:
    module, path = name.split(":")
    return functools.reduce(lambda owner, part: getattr(owner, part, None), path.split("."), sys.modules.get(module))


def revive_fields(flat: dict[str, Any], has_classes: bool = True) -> dict[str, Any]:
    """Most states and bodies hold nothing that needs reviving. The dict itself may be the one that was given."""
    if SIMPLE.issuperset(map(type, flat.values())):
        return flat
    return {name: revive(value, has_classes) for name, value in flat.items()}


def revive(flat: Any, has_classes: bool) -> Any:
    """The reverse of flatten. It shares nothing that can change with what it is given."""
    if type(flat) is list:
        return [revive(item, has_classes) for item in flat]
    if type(flat) is not dict:
        return flat
    if "$" not in flat:
        return {key: revive(value, has_classes) for key, value in flat.items()}
    kind, contents = flat["$"], revive(flat["is"], has_classes)
    if kind == "deque":
        return deque(contents, flat["maxlen"])
    if kind == "defaultdict":
        return defaultdict(FACTORIES[flat["factory"]], contents)
    if kind in CONSTRUCTORS:
        return CONSTRUCTORS[kind](contents)
    return revive_instance(class_named(kind), contents) if has_classes else stand_in(flat, contents)


def revive_instance(kind: Any, contents: Any) -> Any:
    if issubclass(kind, enum.Enum):
        return kind[contents] if type(contents) is str else kind(contents)
    if issubclass(kind, tuple):
        return tuple.__new__(kind, [contents[name] for name in field_names(kind)])
    instance = object.__new__(kind)  # so that __post_init__ runs only once
    for name, member in contents.items():
        object.__setattr__(instance, name, member)
    return instance
