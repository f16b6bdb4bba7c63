"""Loads a user's file, and reads from its text what cannot be learnt by running it."""
from __future__ import annotations

import ast
import contextlib
import importlib.util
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
        self.modules = {MODULE}  # the names of those
        self.late_imports: list[str] = []  # the modules that are imported within functions
        self.words: set[str] = set()  # every attribute and string that the files spell out
        self.imports: set[str] = set()  # of other modules than those
        self.names: set[str] = set()  # of the variables that are read
        self.variables: set[str] = set()  # those of them that the files never bind
        self.read: set[str] = set()  # attributes, of any object
        self.assigned: dict[str, tuple[int, int]] = {}  # likewise, with the first line and column that do so
        self.called: set[str] = set()  # likewise
        self.notes: set[str] = set()  # the types that calls of note() spell out
        self.trees: dict[str, ast.Module] = {}  # by path
        sys.path.append(self.folder)  # last, so that a student's token.py does not hide Python's own
        self.survey(path, package="")

    def survey(self, path: str, package: str) -> None:
        own_files.add(path)
        with open(path, "rb") as file:
            tree = self.trees[path] = ast.parse(file.read(), path)
        used: set[str] = set()
        bound: set[str] = set()
        for part in ast.walk(tree):
            if isinstance(part, (ast.Import, ast.ImportFrom)):
                for module in imported_by(part, package):
                    self.survey_import(module)
            elif isinstance(part, ast.FunctionDef):
                self.late_imports += [module for inner in ast.walk(part) for module in imported_by(inner, package)]
            elif isinstance(part, ast.Constant) and isinstance(part.value, str):
                self.words.add(part.value)
            elif isinstance(part, ast.Name):
                (used if isinstance(part.ctx, ast.Load) else bound).add(part.id)
            elif isinstance(part, ast.arg):
                bound.add(part.arg)
            elif isinstance(part, ast.Attribute) and isinstance(part.ctx, ast.Store):
                place = part.lineno, part.col_offset
                self.assigned[part.attr] = min(place, self.assigned.get(part.attr, place))
            elif isinstance(part, ast.Attribute):
                self.read.add(part.attr)
            elif isinstance(part, ast.Call) and isinstance(part.func, ast.Attribute):
                self.called.add(part.func.attr)
                if part.func.attr == "note" and part.args:
                    self.notes.update(word.value for word in ast.walk(part.args[0])
                                      if isinstance(word, ast.Constant) and isinstance(word.value, str))
        self.names |= used
        self.variables |= used - bound
        self.words.update(self.read, self.assigned)

    def survey_import(self, module: str) -> None:
        package = module.partition(".")[0]
        if not self.lies_beside(package):
            self.imports.add(package)
        elif module not in self.modules:
            self.modules.add(module)
            stem = os.path.join(self.folder, *module.split("."))
            if os.path.isfile(f"{stem}/__init__.py"):
                self.survey(f"{stem}/__init__.py", module)
            elif os.path.isfile(f"{stem}.py"):
                self.survey(f"{stem}.py", module.rpartition(".")[0])

    def lies_beside(self, package: str) -> bool:
        spec = package and package not in sys.modules and importlib.util.find_spec(package)
        stem = os.path.join(self.folder, package)
        return bool(spec and (spec.origin == f"{stem}.py" or stem in (spec.submodule_search_locations or ())))

    def uses_method(self, name: str) -> bool:
        """It is called, or passed on, as in key=self.weight. An attribute of that name is no use of it."""
        return name in self.called or (name in self.read and name not in self.assigned)

    def run(self) -> types.ModuleType:
        module = sys.modules[MODULE] = types.ModuleType(MODULE)
        module.__file__ = self.path
        exec(compile(self.trees[self.path], self.path, "exec", dont_inherit=True), vars(module))
        return module

    def import_early(self, libraries: frozenset[str]) -> list[tuple[str, object]]:
        """Does the late imports of those libraries and of the user's files now. Gives all such modules, by name."""
        late = [name for name in self.late_imports if name in self.modules or name.partition(".")[0] in libraries]
        for name in late:
            with contextlib.suppress(Exception):  # the function will meet it again, if it is ever called
                importlib.import_module(name)
        return [("" if name == MODULE else name, sys.modules.get(name)) for name in sorted({*self.modules, *late})]


def imported_by(statement: ast.AST, package: str) -> list[str]:
    """`from a.b import c` imports a, a.b, and perhaps a.b.c."""
    names = [alias.name for alias in statement.names] if isinstance(statement, (ast.Import, ast.ImportFrom)) else []
    if isinstance(statement, ast.ImportFrom):
        above = [package.rsplit(".", statement.level - 1)[0]] if statement.level else []
        names = [".".join(filter(None, [*above, statement.module, name])) for name in names]
    return [name.rsplit(".", cut)[0] for name in names for cut in range(name.count("."), -1, -1)]
