"""A node for every workload. Its first argument names the workload, and a second one a flaw."""
import itertools
import json
import sys

workload, flaw = (*sys.argv[1:], "")[:2]
ids, me, nodes, neighbours, setup = itertools.count(1), None, [], [], {}
values, counts, store, relayed, parent = set(), {}, {}, {}, None


def send(dest, **body):
    print(json.dumps({"src": me, "dest": dest, "body": body}), flush=True)


def tell_all(**body):
    for other in nodes:
        if other != me:
            send(other, **body)


def serve(source, body):
    """Returns the rest of the reply, or None for no reply."""
    kind = body["type"]
    if workload == "lin-kv" and kind in ("read", "write", "cas"):
        if flaw and kind == "read" and body["key"] in store:
            return {"value": store[body["key"]]}
        relayed[number := next(ids)] = source, body
        return send("lin-kv", **{**body, "msg_id": number})
    if source == "lin-kv":
        client, asked = relayed.pop(body["in_reply_to"])
        if "value" in body:
            store[asked["key"]] = body["value"]
        return send(client, **{**body, "in_reply_to": asked["msg_id"]})
    if kind == "echo":
        return {"echo": body["echo"] + flaw}
    if kind == "generate":
        return {"id": next(ids) if flaw else 2 ** 100 + 1000 * next(ids) + nodes.index(me)}
    if kind in ("broadcast", "add") and "delta" not in body:
        values.add(value := body.get("message", body.get("element")))
        if "msg_id" in body and not (flaw and value % 3 == 1):
            tell_all(type="add", element=value)
        return {}
    if kind == "add":
        counts[source] = counts.get(source, 0) + body["delta"] * (2 if flaw else 1)
        if "msg_id" in body:
            tell_all(type="add", delta=body["delta"])
        return {}
    return {"messages": list(values), "value": sum(counts.values()) if workload == "g-counter" else list(values)}


def search(source):
    global parent
    if parent is None:
        parent = source
        if source != me:
            send("c0", type="output", parent=source)
        for other in neighbours[:1] if flaw else neighbours:
            send(other, type="search")


for line in sys.stdin:
    message = json.loads(line)
    body, reply = message["body"], {}
    if body["type"] == "init":
        me, nodes, setup = body["node_id"], body["node_ids"], body
    elif body["type"] == "topology":
        neighbours = body["topology"][me]
        if setup.get("root") == me:
            search(me)
    elif body["type"] == "search":
        search(message["src"])
    else:
        reply = serve(message["src"], body)
    if reply is not None and "msg_id" in body:
        send(message["src"], type=body["type"] + "_ok", in_reply_to=body["msg_id"], **reply)
