"""Globals, and all else that nodes would share. No step may change any of it.

The garbage collector tells what each object holds, so there is no list of hiding places. The lists here say what can be
trusted, and any other kind of object costs the file its proof.
"""
from __future__ import annotations

import contextlib
import functools
import gc
import itertools
import operator
import re
import struct
import types
from typing import Any, Callable, Iterable, NamedTuple

from .mistakes import Mistake, own_files
from .purity import PURE_MODULES
from .source import Source
from .values import class_named

CONSTANTS = {type(None), type(...), type(NotImplemented), bool, int, float, complex, str, bytes, range, re.Pattern,
             struct.Struct, types.CodeType, types.GenericAlias, types.GetSetDescriptorType, types.MemberDescriptorType,
             types.MethodDescriptorType, types.WrapperDescriptorType, types.ClassMethodDescriptorType}
CONSTANT_KINDS = {"typing", "__future__", "UnionType", "_tuplegetter"}  # by the name of the class, or of its module
# These have no state but the objects that they hold.
FROZEN = {tuple, frozenset, slice, types.MappingProxyType, types.MethodType, types.BuiltinMethodType,
          types.MethodWrapperType, type({}.keys()), type({}.values()), type({}.items())}
OPEN = {object, list, set, dict, bytearray, property, staticmethod, classmethod, types.CellType, types.FunctionType,
        types.SimpleNamespace, types.DynamicClassAttribute}
OPEN_MODULES = {"abc", "asynet", "collections", "dataclasses", "enum", "fractions", "functools", "numbers", "operator",
                "re", "typing"}
# What Python keeps in a namespace for itself.
NOTES = {"__builtins__", "__loader__", "__spec__", "__path__", "__annotations__", "__annotations_cache__",
         "__slotnames__", "__warningregistry__", "_abc_impl", "_value2member_map_", "_inverted_"}
HEAP_TYPE, IMMUTABLE_TYPE = 1 << 9, 1 << 8
CACHE: Any = type(functools.cache(len))
MISSING = object()


class Namespace(NamedTuple):
    prefix: str  # of its members' names
    members: dict[str, Any]
    before: dict[str, Any]
    is_library: bool


class Shared:
    """All that can be reached from some objects and can change, beside what each held at first."""

    def __init__(self, source: Source, roots: Iterable[tuple[str, object]]) -> None:
        self.source = source
        self.impurity: str | None = None
        self.caches: list[Any] = []
        self.namespaces: list[Namespace] = []
        self.objects: list[tuple[str, object, list[object]]] = []
        waiting, seen = list(roots), set()
        for name, value in waiting:  # which grows, so that each object gets its shortest name
            if id(value) not in seen and type(value) not in CONSTANTS:
                seen.add(id(value))
                waiting += self.watch(name, value)
        self.holders = [space.members for space in self.namespaces] + [value for _, value, _ in self.objects]
        self.keyed = [value for _, value, _ in self.objects if isinstance(value, (dict, bytearray))]
        self.keyed += [space.members for space in self.namespaces if space.members and not space.is_library]
        self.held = self.glance()

    def watch(self, name: str, value: Any) -> list[tuple[str, object]]:
        """Gives what to watch next."""
        kind = type(value)
        if isinstance(value, types.ModuleType):
            is_own = value.__name__ in self.source.modules
            if not is_own and value.__name__.partition(".")[0] not in PURE_MODULES:
                return []  # the import has cost the proof
            return self.watch_namespace(name, vars(value), not is_own)
        if isinstance(value, type):
            if value.__flags__ & (HEAP_TYPE | IMMUTABLE_TYPE) != HEAP_TYPE:
                return []
            members, = gc.get_referents(vars(value))
            return self.watch_namespace(name, members, self.is_library(value)) + [
                (other.__name__, other) for other in (*value.__bases__, kind)]
        if {kind.__module__, kind.__name__} & CONSTANT_KINDS:
            return []
        if kind is CACHE:
            self.caches.append(value)
            value.cache_clear()
            return self.watch_namespace(name, vars(value), False)
        if kind in FROZEN:
            return [(name, part) for part in gc.get_referents(value)]
        if all(map(self.is_open, kind.__mro__)):
            return self.watch_object(name, value)
        self.impurity = self.impurity or f"keeps a {kind.__name__} in {name}, whose changes asynet cannot see"
        return []

    def is_library(self, kind: type) -> bool:
        return (kind.__module__ not in self.source.modules
                and class_named(f"{kind.__module__}:{kind.__qualname__}") is kind)

    def is_open(self, kind: type) -> bool:
        """Whether the collector sees all that this class adds to an object. It does not see an iterator's place."""
        return (kind in OPEN or kind in FROZEN or kind in CONSTANTS or kind.__module__ in self.source.modules
                or (kind.__module__.partition(".")[0] in OPEN_MODULES and "__next__" not in vars(kind)))

    def counts(self, member: str, is_library: bool) -> bool:
        """A library has caches of its own, so only what the user's text names counts there."""
        return member in self.source.words or not (is_library or member in NOTES)

    def watch_namespace(self, name: str, members: dict[str, Any], is_library: bool) -> list[tuple[str, object]]:
        prefix = name and f"{name}."
        self.namespaces.append(Namespace(prefix, members, members.copy(), is_library))
        return [(name if name and member.endswith("_") else f"{prefix}{member}", value)  # as in Python's own __init__
                for member, value in members.items() if self.counts(member, is_library)]

    def watch_object(self, name: str, value: Any) -> list[tuple[str, object]]:
        members = getattr(value, "__dict__", None)  # Python makes this, and annotations, when they are first asked for
        parts = [] if members is None else self.watch_namespace(name, members, False)
        elsewhere = [members]
        if isinstance(value, types.FunctionType):
            if value.__globals__.get("__package__") == __package__:
                return parts  # it is one of asynet's traps
            with contextlib.suppress(NameError):
                elsewhere.append(value.__annotations__)
            elsewhere += [value.__globals__, getattr(value, "__builtins__", None)]
            parts += [(f"a default argument of {name}", part) for part in (value.__defaults__, value.__kwdefaults__)]
            parts += zip(value.__code__.co_freevars, value.__closure__ or ())
        self.objects.append((name, value, contents(value)))
        return parts + [(name, part) for part in contents(value) if id(part) not in map(id, elsewhere)]

    def glance(self) -> list[object]:
        """The contents of everything, at a cost that each step can bear."""
        held = gc.get_referents(*self.holders)
        held += itertools.chain.from_iterable(self.keyed)
        return held

    def find_change(self) -> str | None:
        if are_identical(self.glance(), self.held):
            return None
        for prefix, members, before, is_library in self.namespaces:
            for member in {**before, **members}:
                if members.get(member, MISSING) is not before.get(member, MISSING) and self.counts(member, is_library):
                    return f"{prefix}{member}"
        for name, value, held in self.objects:
            if not are_identical(contents(value), held):
                return name
        self.held = self.glance()
        return None


def contents(value: object) -> list[object]:
    """The collector skips keys that are strings, and bytes."""
    return [*gc.get_referents(value), *(value if isinstance(value, (dict, bytearray)) else ())]


def are_identical(these: list[object], those: list[object]) -> bool:
    return len(these) == len(those) and all(map(operator.is_, these, those))


class Warden:
    """Looks at what is shared after each step. A cache must change, so it is emptied then, and passes nothing on."""

    def __init__(self, source: Source) -> None:
        """Before the file is run. Whoever changes what a cache returned expects that to last, and must be told."""
        self.source = source
        self.results: list[Shared] = []
        original = functools.lru_cache

        def lru_cache(maxsize: Any = 128, typed: bool = False) -> object:
            if callable(maxsize):
                return original(128, typed)(self.watched(maxsize))
            return lambda function: original(maxsize, typed)(self.watched(function))

        setattr(functools, "lru_cache", lru_cache)  # which functools.cache calls too

    def watched(self, function: Callable[..., object]) -> Callable[..., object]:
        if not isinstance(function, types.FunctionType) or function.__code__.co_filename not in own_files:
            return function

        @functools.wraps(function)
        def call(*arguments: object, **keywords: object) -> object:
            result = function(*arguments, **keywords)
            if type(result) not in CONSTANTS:
                self.results.append(Shared(self.source, [(f"the cached result of {function.__name__}()", result)]))
            return result

        return call

    def begin(self, roots: Iterable[tuple[str, object]]) -> None:
        self.results.clear()
        self.shared = Shared(self.source, roots)

    def check(self, advice: str, culprit: Callable[..., object] | None) -> None:
        for cache in self.shared.caches:
            cache.cache_clear()
        for shared in self.shared, *self.results:
            if changed := shared.find_change():
                raise Mistake(f"it changed {changed}, which is global, so no search or replay can follow it; {advice}",
                              within=culprit)
        self.results.clear()
