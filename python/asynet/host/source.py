"""Loads a user's file, and reads from its text what cannot be learnt by running it."""
from __future__ import annotations

import ast
import os
import sys
import types

from .mistakes import own_files

MODULE = "__algorithm__"  # whatever the file is called, as states name their classes by it


class Source:
    """A file, with those beside it that it imports."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.folder = os.path.dirname(path)
        self.imports: set[str] = set()  # of other modules than those
        self.variables: set[str] = set()  # that are read, and that the files never bind
        self.read: set[str] = set()  # attributes, of any object
        self.assigned: dict[str, tuple[int, int]] = {}  # likewise, with the first line and column that do so
        self.notes: set[str] = set()  # the types that calls of note() spell out
        self.tree = self.survey(path)

    def survey(self, path: str) -> ast.Module:
        own_files.add(path)
        with open(path, "rb") as file:
            tree = ast.parse(file.read(), path)
        used: set[str] = set()
        bound: set[str] = set()
        for part in ast.walk(tree):
            if isinstance(part, ast.Import):
                for alias in part.names:
                    self.survey_import(alias.name)
            elif isinstance(part, ast.ImportFrom):
                self.survey_import(part.module or "")
            elif isinstance(part, ast.Name):
                (used if isinstance(part.ctx, ast.Load) else bound).add(part.id)
            elif isinstance(part, ast.arg):
                bound.add(part.arg)
            elif isinstance(part, ast.Attribute) and isinstance(part.ctx, ast.Store):
                place = part.lineno, part.col_offset
                self.assigned[part.attr] = min(place, self.assigned.get(part.attr, place))
            elif isinstance(part, ast.Attribute):
                self.read.add(part.attr)
            elif isinstance(part, ast.Call) and getattr(part.func, "attr", None) == "note" and part.args:
                self.notes.update(word.value for word in ast.walk(part.args[0])
                                  if isinstance(word, ast.Constant) and isinstance(word.value, str))
        self.variables |= used - bound
        return tree

    def survey_import(self, module: str) -> None:
        package = module.partition(".")[0]
        path = os.path.join(self.folder, f"{package}.py")
        if package in sys.modules or not os.path.isfile(path):
            self.imports.add(package)
        elif path not in own_files:
            self.survey(path)

    def run(self) -> types.ModuleType:
        sys.path.append(self.folder)  # last, so that a student's token.py does not hide Python's own
        module = sys.modules[MODULE] = types.ModuleType(MODULE)
        module.__file__ = self.path
        exec(compile(self.tree, self.path, "exec", dont_inherit=True), vars(module))
        return module


def own_modules() -> list[types.ModuleType]:
    return [module for module in list(sys.modules.values()) if getattr(module, "__file__", None) in own_files]
