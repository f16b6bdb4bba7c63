"""The commands run, sweep and explore, for scripts and notebooks. A keyword is an option, with _ in place of -."""
from __future__ import annotations

import csv
import functools
import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zlib
from typing import Any

from .options import Path, Topology, spell_graph, spell_options
from .results import Result

BAD_INPUT, FAILED = 2, 3
NO_TRACE = "asynet: nothing was found, so no file was written\n"  # the script asked for none
TEXT_COLUMNS = ("violated", "undecided", "failure")


class Error(Exception):
    """asynet refused the input (`status` is 2), or the run failed (3). A violated property is no error."""

    def __init__(self, message: str, status: int = FAILED) -> None:
        super().__init__(message)
        self.status = status


def run(algorithm: Path, topology: Topology | None = None, *, page: bool = True, **options: object) -> Result:
    """One run, as in run("spanning-tree", topology=graph, delay="10ms"). page=False saves recording a large one."""
    return call_for_result("run", algorithm, topology, page, options)


def explore(algorithm: Path, topology: Topology | None = None, *, page: bool = True, **options: object) -> Result:
    """A search of the schedules. The page is that of the run that it found, if any."""
    return call_for_result("explore", algorithm, topology, page, options)


def sweep(algorithm: Path, topology: Topology | None = None, **options: object) -> list[dict[str, Any]]:
    """A row for each run, with the columns of --csv, for pandas.DataFrame. A run that failed has a `failure`."""
    output = call("sweep", algorithm, topology, {**options, "csv": "-"}, keeps_failures=True)
    return [{column: read_cell(column, cell) for column, cell in row.items()}
            for row in csv.DictReader(io.StringIO(output))]


def read_cell(column: str, cell: str) -> object:
    if not cell or column in TEXT_COLUMNS:
        return cell or None
    try:
        return json.loads(cell)
    except ValueError:
        return cell


def call_for_result(command: str, algorithm: Path, topology: Topology | None, page: bool,
                    options: dict[str, object]) -> Result:
    """The trace is kept, and the page is drawn from it only when someone looks."""
    with tempfile.TemporaryDirectory(prefix="asynet-") as folder:
        trace = str(options.get("trace") or os.path.join(folder, "trace.jsonl"))
        recording = {"trace": trace} if page else {}
        members = json.loads(call(command, algorithm, topology, {**options, **recording, "json": True}))
        if not page or "properties" not in members:
            return Result(members)
        with open(trace, "rb") as file:
            return Result(members, functools.partial(draw_page, zlib.compress(file.read(), 1)))


def draw_page(packed_trace: bytes) -> str:
    with tempfile.NamedTemporaryFile(prefix="asynet-", suffix=".jsonl") as trace:
        trace.write(zlib.decompress(packed_trace))
        trace.flush()
        return call("view", trace.name, None, {"html": "-"})


def call(command: str, subject: Path, topology: Topology | None, options: dict[str, object],
         keeps_failures: bool = False) -> str:
    """Gives the standard output. Python files run under this interpreter, unless $ASYNET_PYTHON names another."""
    graph = ""
    if topology is not None and not isinstance(topology, (str, os.PathLike)):
        graph, topology, options = spell_graph(topology), "-", {**options, "read_as": "json"}
    words = [find_program(), command, os.fspath(subject), *spell_options({"topology": topology, **options})]
    done = subprocess.run(words, input=graph, capture_output=True, encoding="utf-8", errors="replace",
                          env={"ASYNET_PYTHON": sys.executable, **os.environ})
    if done.returncode not in (0, 1) and not (keeps_failures and done.returncode == FAILED and done.stdout):
        raise Error(done.stderr.strip() or f"asynet ended with status {done.returncode}", done.returncode)
    sys.stderr.write(done.stderr.replace(NO_TRACE, ""))
    return done.stdout


def find_program() -> str:
    """$ASYNET, or else the one that was installed with this package, or else the one on the path."""
    installed = os.path.normpath(os.path.join(__file__, "../../../../../bin/asynet"))
    program = os.environ.get("ASYNET") or shutil.which(installed) or shutil.which("asynet")
    if not program or not shutil.which(program):
        raise Error("cannot find the program asynet; install it, or put its path in $ASYNET")
    return program
