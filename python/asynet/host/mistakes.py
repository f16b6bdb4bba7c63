"""What went wrong, told with the user's own lines and no others."""
from __future__ import annotations

import ast
import difflib
import linecache
import os
import reprlib
import traceback
from types import FrameType
from typing import Iterable

from ..node import Node

FRAMES_SHOWN = 3
VALUES_SHOWN = 4

own_files: set[str] = set()  # the user's file, and those beside it that it imports


class Mistake(BaseException):
    """A rule of asynet's is broken. Like Ctrl-C, it is not for `except Exception` to catch."""

    def __init__(self, text: str, within: object = None) -> None:
        """`within` is the function to blame, if that has returned."""
        super().__init__(text)
        code = getattr(within, "__code__", None)
        self.place = tell_line(code.co_filename, code.co_firstlineno, f", in {code.co_name}") if code else ""


def tell_error(error: BaseException) -> str:
    if isinstance(error, SyntaxError) and error.filename in own_files:
        return f"{type(error).__name__}: {error.msg}" + tell_line(error.filename or "", error.lineno or 1, "")
    if isinstance(error, Mistake):
        headline = str(error)
    elif type(error).__name__ == "BdbQuit":
        headline = "the debugger was quit"
    elif isinstance(error, SystemExit):
        headline = "it called exit(); a node that is done just returns"
    else:
        headline = f"{type(error).__name__}: {error}".removesuffix(": ") + advise(error)
    place = error.place if isinstance(error, Mistake) else ""
    return shorten(headline, 320) + (place or tell_frames(traceback.walk_tb(error.__traceback__)))


def advise(error: BaseException) -> str:
    """On an attribute that a node lacks. Python tells which only from 3.10 on."""
    node, name = getattr(error, "obj", None), getattr(error, "name", "")
    if not isinstance(error, AttributeError) or not isinstance(node, Node):
        return ""
    if isinstance(node.stable, (tuple, list)) and name in node.stable:
        return f"; give it a first value in the class's body, as in `{name} = 0`, as a restart runs start() too"
    similar = difflib.get_close_matches(name, [known for known in dir(node) if not known.startswith("_")], 1, 0.8)
    return f"; did you mean {similar[0]}?" if similar and similar != [name] else f"; set self.{name} in start()"


def tell_frames(frames: Iterable[tuple[FrameType, int]]) -> str:
    """The innermost comes last. A recursion shows each of its lines once."""
    lines = [tell_line(frame.f_code.co_filename, number, f", in {frame.f_code.co_name}")
             for frame, number in frames if frame.f_code.co_filename in own_files]
    return "".join(list(dict.fromkeys(lines))[-FRAMES_SHOWN:])


def tell_line(path: str, number: int, function: str) -> str:
    source = shorten(linecache.getline(path, number or 1).strip(), 100)
    return f'\n  File "{os.path.basename(path)}", line {number}{function}\n    {source}'


def find_suspects(error: AssertionError) -> list[object]:
    """The values of the variables in the function whose `assert` failed."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    return list(frame.f_locals.values())


def tell_violation(error: AssertionError) -> str:
    """The message of an `assert`, or else its condition, with the values that it spoke of."""
    frames = [(frame, number) for frame, number in traceback.walk_tb(error.__traceback__)
              if frame.f_code.co_filename in own_files]
    if error.args or not frames:
        return shorten(str(error), 400)
    frame, number = frames[-1]
    place = f"{os.path.basename(frame.f_code.co_filename)}:{number}"
    for statement in ast.walk(ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))):
        if isinstance(statement, ast.Assert) and statement.lineno <= number <= (statement.end_lineno or 0):
            values = ", ".join(tell_values(statement.test, frame.f_locals)[:VALUES_SHOWN])
            return f"{place}: `{shorten(ast.unparse(statement.test), 160)}` is false" + (values and f", with {values}")
    return f"{place}: an assertion failed"


def tell_values(condition: ast.expr, variables: dict[str, object]) -> list[str]:
    values = {}
    for part in ast.walk(condition):
        if isinstance(part, ast.Name) and part.id in variables and part.id != "nodes":
            values[part.id] = variables[part.id]
        elif isinstance(part, ast.Attribute) and isinstance(part.value, ast.Name):
            members = getattr(variables.get(part.value.id), "__dict__", {})
            if part.attr in members:
                values[f"{part.value.id}.{part.attr}"] = members[part.attr]
    return [f"{name} = {reprlib.repr(values[name])}" for name in sorted(values)]


def shorten(text: str, most: int) -> str:
    text = text.encode(errors="backslashreplace").decode().replace("\0", " ")
    return text if len(text) <= most else text[:most - 1] + "…"
