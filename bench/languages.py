"""One spanning tree in Python, beside the same in a user's C file and in the catalogue."""
from pathlib import Path

from measure import Outcome, in_turn, row

EXAMPLES = Path(__file__).parent.parent / "examples"
VERSIONS = [EXAMPLES / "my_tree.py", EXAMPLES / "my_tree.c", "spanning-tree"]


def compare(command: str, member: str, pause: float = 0) -> tuple[Outcome, Outcome, str]:
    python, c, catalogue = in_turn([command.format(version) for version in VERSIONS], 3, pause)
    if not python.json()[member] or not python.json()[member] == c.json()[member] == catalogue.json()[member]:
        raise SystemExit(f"the versions differ in their {member}")
    return python, c, (f"{python.json()[member]:,} {member}; s: Python {python.seconds:.3g}, C file {c.seconds:.3g}, "
                       f"catalogue {catalogue.seconds:.3g}")


def python() -> None:
    ours, c, figures = compare("asynet explore {} -t complete:5 --jobs 1 --timeout 120s --json", "outcomes")
    row("searching complete:5, over the C file", figures, ours.seconds / c.seconds, at_most=3)
    ours, _, figures = compare("asynet run {} -t torus:100x100 --net sim --summary", "messages")
    row("torus:100x100 simulated, s", figures, ours.seconds, at_most=2)
    ours, _, figures = compare("asynet run {} -t grid:10x10 --net netns --summary", "messages", pause=2)
    row("grid:10x10 in namespaces, s", figures, ours.seconds, at_most=3)
