"""nodes.py NAME: the node of that class, which is a solution of examples/glomers with a twist."""
import itertools
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[2] / "examples" / "glomers"))

from counter import Counter  # noqa: E402
from echo import Echo  # noqa: E402
from gossip import Gossip  # noqa: E402
from kafka_log import KafkaLog  # noqa: E402
from transactions import Transactions  # noqa: E402
from unique_ids import UniqueIds  # noqa: E402

calls = itertools.count()


class NoRetry(Gossip):
    def offer(self, neighbour, batch):
        super().offer(neighbour, batch)
        self.owed[neighbour].clear()


class Flaky(Gossip):
    def on_read(self, body):
        return {"messages": []} if next(calls) % 10 == 9 else super().on_read(body)


class Inexact(Gossip):
    def on_read(self, body):
        return {"messages": [value + 0.5 for value in self.values]}


class Refuses(Gossip):
    def on_broadcast(self, body):
        return {"type": "error", "code": 10}


class InventsElements(Gossip):
    def on_add(self, body):
        return {}

    def on_read(self, body):
        return {"value": [-1]}


class IgnoresTopology(Gossip):
    def on_topology(self, body):
        return None


class Negative(Counter):
    def on_read(self, body):
        return {"value": -7}


class NeverSubtracts(Counter):
    def on_add(self, body):
        super().on_add({"delta": max(0, body["delta"])})


class Deaf(Echo):
    def on_echo(self, body):
        return None if next(calls) % 60 else super().on_echo(body)


class OneDeaf(Echo):
    def on_echo(self, body):
        return None if self.name == "n1" else super().on_echo(body)


class FallsSilent(Echo):
    def on_echo(self, body):
        return super().on_echo(body) if next(calls) < 5 else None


class Busy(Echo):
    def on_echo(self, body):
        return {"type": "error", "code": 11} if next(calls) % 60 else super().on_echo(body)


class SometimesBusy(Echo):
    def on_echo(self, body):
        return super().on_echo(body) if next(calls) % 3 else {"type": "error", "code": 11}


class Bulky(Echo):
    """Sends 16 MB in a body without a type. The node that gets them whole exits with status 16."""

    def on_echo(self, body):
        if not next(calls):
            self.send(self.others[0], load="x" * 16_000_000 + "end")

    def receive(self, message):
        body = message["body"]
        if "type" in body:
            super().receive(message)
        elif len(body["load"]) == 16_000_003 and body["load"].endswith("end"):
            sys.exit(16)


class Stamps(UniqueIds):
    def on_generate(self, body):
        request = self.message
        self.ask("lin-tso", lambda answer: self.reply(request, id=answer["ts"]), type="ts")


class Proxy(Echo):
    service = "lin-kv"

    def on_read(self, body):
        self.write({**self.message, "dest": self.service})

    on_write = on_cas = on_read


class LossyProxy(Proxy):
    service = "lww-kv"


class NeverSwaps(Proxy):
    def on_cas(self, body):
        return {"type": "error", "code": 22}


class SeparateLogs(KafkaLog):
    receive = Echo.receive


class Skips(KafkaLog):
    def entries(self, key, first):
        return super().entries(key, first)[-1:]


class NeverDelivers(KafkaLog):
    def entries(self, key, first):
        return []


class WithholdsLast(KafkaLog):
    def entries(self, key, first):
        return super().entries(key, first)[:-1]


class AddsALog(KafkaLog):
    def on_poll(self, body):
        return {"msgs": {**super().on_poll(body)["msgs"], "other": [[0, 0]]}}


class CommitsAhead(KafkaLog):
    def on_list_committed_offsets(self, body):
        return {"offsets": {key: len(self.logs.get(key, [])) for key in body["keys"]}}


class Lists(KafkaLog):
    def on_txn(self, body):
        steps = []
        for function, key, value in body["txn"]:
            if function == "append":
                self.logs.setdefault(key, []).append(value)
            steps.append([function, key, value or list(self.logs.get(key, []))])
        return {"txn": steps}


class SeparateLists(Lists):
    receive = Echo.receive


class AbortsWrites(Lists):
    def on_txn(self, body):
        writes = any(function != "r" for function, _, _ in body["txn"])
        return {"type": "error", "code": 30} if writes else super().on_txn(body)


class NoRollback(Transactions):
    def on_txn(self, body):
        answer = super().on_txn(body)
        return answer if next(calls) % 3 else {"type": "error", "code": 30}


globals()[sys.argv[1]]().run()
