"""Where print() and breakpoint() lead."""
from __future__ import annotations

import io
import os
import sys
from typing import Callable, TextIO, cast

from .mistakes import Mistake

STANDARD_ERROR = 2
# Control characters could give orders to a terminal.
HARMLESS = {code: "?" for code in (*range(32), *range(127, 160)) if chr(code) not in "\t\n"}


def write_harmless(text: str) -> None:
    os.write(STANDARD_ERROR, text.translate(HARMLESS).encode(errors="backslashreplace"))


def warn(text: str) -> None:
    """Unlike a print, it is never muted."""
    write_harmless(f"asynet: {text}\n")


class Console(io.TextIOBase):
    """Stands in for the three standard streams. Each line goes to standard error, after the name of its speaker."""

    def __init__(self) -> None:
        self.speaker = ""
        self.mode = "shown"  # or "muted", or "debugged", which also allows a breakpoint
        self.was_used = False
        self.unfinished = ""
        self.has_skipped_breakpoint = False
        self.before_debugging: Callable[[], None] = lambda: None

    def install(self) -> None:
        os.dup2(STANDARD_ERROR, 1)
        sys.stdin = sys.stdout = sys.stderr = cast(TextIO, self)
        sys.breakpointhook = self.debug

    def begin(self, speaker: str, mode: str) -> None:
        self.speaker, self.mode, self.was_used = speaker, mode, False

    def end(self) -> None:
        if self.unfinished:
            self.write("\n")
        if self.was_used:
            sys.settrace(None)

    def write(self, text: str) -> int:
        self.was_used = True
        if self.mode != "muted":
            *lines, self.unfinished = (self.unfinished + text).split("\n")
            write_harmless("".join(f"{self.speaker}: {line}\n" for line in lines))
        return len(text)

    def readline(self, size: int | None = -1) -> str:  # type: ignore[override]
        raise Mistake("it waits for the keyboard; a node learns only from self.input, its settings and its messages")

    def debug(self, *arguments: object, **keywords: object) -> None:
        self.was_used = True
        if self.mode == "shown" and not self.has_skipped_breakpoint:
            self.has_skipped_breakpoint = True
            self.write("breakpoint() is skipped; it works under `run --net sim` and `replay`\n")
        if self.mode != "debugged":
            return
        import pdb  # only now, as it takes long to load

        self.before_debugging()
        debugger = pdb.Pdb(stdin=sys.__stdin__, stdout=sys.__stderr__, skip=["asynet.*"], nosigint=True)
        debugger.prompt = f"({self.speaker}) "
        debugger.set_trace(sys._getframe(1))
