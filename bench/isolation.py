"""The checker of transactions, on a history of ten clients of a store that runs one transaction at a time."""
import json
import random
import tempfile
from collections.abc import Iterator
from typing import Any

from measure import in_turn, row

COUNT, CLIENTS, KEYS, WRITES_PER_KEY = 100_000, 10, 10, 32
Steps = list[list[Any]]


def events() -> Iterator[tuple[int, str, Steps]]:
    draws = random.Random(1)
    lists: list[list[int]] = [[] for _ in range(KEYS)]
    keys = list(range(KEYS))
    answers: dict[int, Steps] = {}
    for number in range(COUNT):
        client, steps = number % CLIENTS, list[list[Any]]()
        if client in answers:
            yield client, "ok", answers[client]
        for place in draws.choices(range(KEYS), k=draws.randint(1, 4)):
            if len(lists[place]) == WRITES_PER_KEY:
                lists[place], keys[place] = [], keys[place] + KEYS
            if draws.random() < 0.5:
                steps.append(["r", keys[place], list(lists[place])])
            else:
                lists[place].append(len(lists[place]))
                steps.append(["append", keys[place], lists[place][-1]])
        answers[client] = steps
        yield client, "invoke", [[function, key, None if function == "r" else value] for function, key, value in steps]
    for client, steps in answers.items():
        yield client, "ok", steps


def as_json(client: int, kind: str, steps: Steps) -> str:
    return json.dumps({"process": client, "type": kind, "f": "txn", "value": steps})


def as_edn(client: int, kind: str, steps: Steps) -> str:
    value = " ".join(f"[:{function} {key} {'nil' if value is None else value}]" for function, key, value in steps)
    return f"{{:process {client}, :type :{kind}, :f :txn, :value [{value}]}}"


def transactions() -> None:
    for name, spell in ("EDN", as_edn), ("JSON", as_json):
        with tempfile.NamedTemporaryFile("w") as history:
            history.writelines(spell(*event) + "\n" for event in events())
            history.flush()
            ours, = in_turn([f"asynet check {history.name} --model strict-serializable --json"], 3)
        row(f"{ours.json()['operations']:,} transactions in {name}, s",
            f"{ours.json()['verdict']}, {ours.megabytes:.0f} MB", ours.seconds, at_most=2)
