"""Finds the algorithm and the checks in a loaded file, and describes them for asynet."""
from __future__ import annotations

import contextlib
import difflib
import inspect
import os
import types
from typing import Any, Callable, Iterable

from .. import checks
from ..node import Node
from ..settings import Setting
from .console import warn
from .mistakes import Mistake
from .order import OrderWatch
from .source import Source
from .values import Unfit, flatten, flatten_fields

HANDLERS = {"start": "", "round": "", "compute": "", "pending": "", "recorded": "cut"}  # with what follows `self`
DECLARATIONS = [name for name, kind in Node.__annotations__.items() if kind.startswith("ClassVar")]


class Handler:
    """A method on_NAME: of a message if it takes a sender, and else of a timer."""

    def __init__(self, name: str, function: Callable[..., object], index: int) -> None:
        self.name = name
        self.function = function
        self.index = index  # among the messages, or the timers
        self.signature = inspect.signature(function)
        self.fields = list(self.signature.parameters)[2:]
        self.fitting: set[tuple[str, ...]] = set()

    def check_fields(self, names: tuple[str, ...]) -> None:
        if names in self.fitting:
            return
        try:
            self.signature.bind(None, None, **dict.fromkeys(names))
        except TypeError:
            raise Mistake(f"it sent {self.name} with {', '.join(names) or 'no field'}, which does not fit "
                          f"on_{self.name}{self.signature}") from None
        self.fitting.add(names)


class Algorithm:
    def __init__(self, source: Source, module: types.ModuleType) -> None:
        self.source = source
        self.node_class = find_node_class(module)
        self.members = {name: member for owner in reversed(self.node_class.__mro__) if owner not in Node.__mro__
                        for name, member in vars(owner).items()}
        self.handlers: dict[str, Callable[..., object]] = {}
        self.messages: list[Handler] = []
        self.timers: list[Handler] = []
        self.notes = sorted(source.notes)
        self.order = OrderWatch(source.trees)
        self.check_members()
        self.stable = self.find_stable()
        self.attributes = sorted(source.assigned, key=source.assigned.__getitem__)
        self.attributes += [name for name in self.stable if name not in source.assigned]
        for name, member in self.members.items():
            if inspect.isfunction(member) and (name in HANDLERS or name.startswith("on_")):
                self.add_handler(name, member)
        # A value in the body of the class, for an attribute that nodes assign, is where each of them begins.
        self.values = {name: member for name, member in self.members.items()
                       if not hasattr(member, "__get__") and (name == "weight" or not hasattr(Node, name))}
        first_state = {name: value for name, value in self.values.items() if name in self.attributes}
        self.first_state = flatten_fields(first_state, f"{self.node_class.__name__}.{{}} cannot be state")
        self.order.look_at("self.", first_state)

    def check_members(self) -> None:
        name = self.node_class.__name__
        if "__init__" in self.members:
            raise Mistake(f"{name} has an __init__, which asynet never calls; set the state in start(self)")
        if "__slots__" in self.members:
            raise Mistake(f"{name} has __slots__, which would hide its state; leave them out")
        for taken in sorted({"_knows", "_step"} & {*self.source.assigned}):
            raise Mistake(f"self.{taken} is asynet's own; choose another name")
        used = self.source.words | self.source.names
        for member in self.members:
            if member not in used and not hasattr(Node, member) and not member.startswith(("_", "on_")):
                for meant in difflib.get_close_matches(member.lower(), [*DECLARATIONS, *HANDLERS], 1, 0.75):
                    if meant not in self.members and not isinstance(self.members[member], Setting):
                        warn(f"nothing uses {name}.{member}; did you mean {meant}?")

    def find_stable(self) -> list[str]:
        """An algorithm may have a `stable` of its own, such as a flag or a method."""
        name, declared = self.node_class.__name__, self.node_class.stable
        if not isinstance(declared, (str, tuple, list, set, frozenset)):
            return []
        words = [declared] if isinstance(declared, str) else list(declared)
        for word in words:
            is_state = type(word) is str and not hasattr(Node, word) and not hasattr(self.members.get(word), "__get__")
            if not is_state or (word not in self.source.assigned and word not in self.members):
                raise Mistake(f"{name}.stable names {word!r}, which is no attribute that it sets")
        return sorted(set(words))

    def add_handler(self, name: str, function: Callable[..., object]) -> None:
        check_is_plain(function)
        parameters = len(inspect.signature(function).parameters)
        if name in HANDLERS:
            if parameters != 1 + bool(HANDLERS[name]):
                raise Mistake(f"{name} is a handler, and must be {name}(self{HANDLERS[name] and ', cut'})")
            self.handlers[name] = function
        elif parameters:
            kind = self.timers if parameters == 1 else self.messages
            kind.append(Handler(name.removeprefix("on_"), function, len(kind)))
        else:
            raise Mistake(f"{name} is a handler, and must take `self`")

    def message(self, name: str, fields: Iterable[str]) -> Handler:
        return self.find(self.messages, "it sent a message", name, ["self", "sender", *fields])

    def timer(self, name: str) -> Handler:
        return self.find(self.timers, "it used a timer", name, ["self"])

    def find(self, handlers: list[Handler], action: str, name: str, parameters: list[str]) -> Handler:
        if type(name) is not str:
            raise Mistake(f"{action} by the name {name!r}, which is no str")
        wanted = name.replace("-", "_")
        for handler in handlers:
            if handler.name == wanted:
                return handler
        raise Mistake(f'{action} "{name}", but {self.node_class.__name__} has no handler for it; add '
                      f"`def on_{wanted}({', '.join(parameters)}):`")

    def describe(self) -> dict[str, Any]:
        kind = self.node_class
        summary, _, idea = inspect.cleandoc(kind.__doc__ or "").partition("\n\n")
        background = self.list_of("background", [handler.name for handler in self.messages + self.timers])
        forgeable = self.list_of("forgeable", [field for handler in self.messages for field in handler.fields])
        has_rounds = "round" in self.handlers or "compute" in self.handlers
        takes_inputs = ("input" in self.source.read or "inputs_below" in self.members
                        or kind.problem in ("consensus", "atomic-commit"))
        return {
            "name": os.path.basename(self.source.path).removesuffix(".py"),
            "summary": " ".join(summary.split()),
            "idea": " ".join(idea.split()),
            "problem": self.declared("problem", str),
            "sample": self.declared("sample", str),
            "graph": self.declared("graph", str),
            "timing": self.declared("timing", str) or ("rounds" if has_rounds else "asynchronous"),
            "tolerates": self.list_of("tolerates"),
            "inputs_below": self.declared("inputs_below", int) if takes_inputs else 0,
            "causal": self.declared("causal", bool),
            "attributes": self.attributes,
            "stable": self.stable,
            "constants": self.find_constants(),
            "looks": self.declared("looks", dict),
            "handlers": list(self.handlers),
            "messages": [{"name": handler.name, "fields": handler.fields,
                          "forgeable": [field for field in handler.fields if field in forgeable],
                          "background": handler.name in background} for handler in self.messages],
            "timers": [{"name": handler.name, "background": handler.name in background} for handler in self.timers],
            "notes": self.notes,
            "settings": [{"name": name, "type": type(member.default).__name__, "default": str(member.default),
                          "help": str(member.help), "choices": list(member.choices)}
                         for name, member in self.members.items() if isinstance(member, Setting)],
        }

    def find_constants(self) -> dict[str, Any]:
        """The values in the body of the class, of those kinds that a file of checks can be given."""
        constants = {}
        for name, value in self.values.items():
            with contextlib.suppress(Unfit, RecursionError):
                if not name.startswith("_"):
                    constants[name] = flatten(value)
        return constants

    def declared(self, name: str, kind: type) -> Any:
        value = getattr(self.node_class, name)
        if value is not getattr(Node, name) and type(value) is not kind:
            raise Mistake(f"{self.node_class.__name__}.{name} is read by asynet, and must be of type {kind.__name__}")
        return value

    def list_of(self, name: str, known: list[str] | None = None) -> list[str]:
        value = getattr(self.node_class, name)
        words = [value] if isinstance(value, str) else sorted(value)  # as in ("crashes"), which lacks its comma
        if known is None:
            return words
        for word in words:
            if word.replace("-", "_") not in known:
                raise Mistake(f'{self.node_class.__name__}.{name} names "{word}", which no handler has')
        return [word.replace("-", "_") for word in words]


def find_node_class(module: types.ModuleType) -> type[Node]:
    classes = {value for value in vars(module).values()
               if isinstance(value, type) and issubclass(value, Node) and value is not Node}
    leaves = [kind for kind in classes if not any(other is not kind and issubclass(other, kind) for other in classes)]
    if not leaves:
        raise Mistake("it has no subclass of asynet.Node; `asynet new NAME --python` writes an example")
    if len(leaves) > 1:
        names = " and ".join(sorted(kind.__name__ for kind in leaves))
        raise Mistake(f"it has the algorithms {names}; every node runs the same class, so keep one in a file")
    return leaves[0]


def check_is_plain(function: Callable[..., object]) -> None:
    """Calling any other kind of function would run none of its lines."""
    if inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function):
        raise Mistake(f"{function.__name__} must be a plain function, without `async` or `yield`")


def describe_checks() -> list[dict[str, str]]:
    for kind, function in checks.marked:
        if not inspect.isfunction(function) or len(inspect.signature(function).parameters) != 1:
            raise Mistake(f"@{kind} must stand above a function of one parameter, as in `def safe(nodes):`")
        check_is_plain(function)
    names = [function.__name__ for kind, function in checks.marked if kind != "settled"]
    for name in names:
        if names.count(name) > 1:
            raise Mistake(f"two checks are called {name}; give each a name of its own, as a result lists them by name")
    return [{"kind": kind, "name": function.__name__,
             "statement": " ".join((function.__doc__ or function.__name__.replace("_", " ")).split())}
            for kind, function in checks.marked]
