"""etcd_client.py linearizable|serializable SECONDS HISTORY

Reads and writes one key of the etcd on its node of a lab, and records that for `asynet check`.
All clients append to one file, a line at a time, so its order is the order in which things happened.
A history without answers shows nothing, so a client goes on past SECONDS until etcd has taken five of its writes.
"""

import base64
import http.client
import json
import os
import random
import sys
import time
from typing import Any

if len(sys.argv) != 4 or sys.argv[1] not in ("linearizable", "serializable") or "ASYNET_HOST" not in os.environ:
    sys.exit(__doc__)
host, began = os.environ["ASYNET_HOST"], time.monotonic()
history = open(sys.argv[3], "a", buffering=1)


def encode(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


def ask(method: str, **request: object) -> Any:
    etcd = http.client.HTTPConnection(os.environ["ASYNET_ADDRESS"], 2379, timeout=0.5)
    try:
        etcd.request("POST", f"/v3/kv/{method}", json.dumps({"key": encode("x"), **request}))
        answer = etcd.getresponse()
        if answer.status != 200:
            raise OSError(answer.reason)
        return json.load(answer)
    finally:
        etcd.close()


def read() -> str | None:
    found = ask("range", serializable=sys.argv[1] == "serializable").get("kvs")
    return base64.b64decode(found[0]["value"]).decode() if found else None


def record(outcome: str, f: str, value: str | None) -> None:
    history.write(json.dumps({"process": f"{host}.{life}", "type": outcome, "f": f, "value": value}) + "\n")


life = number = answers = writes = 0
while time.monotonic() - began < float(sys.argv[2]) or writes < 5:
    number += 1
    f, value = ("write", f"{host}-{number}") if random.random() < 0.3 else ("read", None)
    record("invoke", f, value)
    try:
        if value:
            ask("put", value=encode(value))
            writes += 1
        record("ok", f, value or read())
        answers += 1
    except (OSError, http.client.HTTPException) as error:
        if f == "read" or isinstance(error, ConnectionRefusedError):
            record("fail", f, value)
        else:  # The write may yet take effect, so this client goes on under a new name.
            record("unknown", f, value)
            life += 1
        time.sleep(0.1)
    time.sleep(0.01)
print(f"{answers} operations were answered")
