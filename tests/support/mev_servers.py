"""The archive, relays and node on loopback, following their documented contracts, with faults to inject."""

import json
from collections import Counter
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from analytics.simulate.mev import RELAYS
from bidaudit.demo.mev import write_archives
from tests.support.loopback import Reply, cut, file_reply, serving
from warehouse.tables.mev import GENESIS_S

FAULTS = frozenset({"429", "500", "cut body", "short page", "page limit", "refused batch", "unordered batch"})
GAIN_WEI = 10**15
"""What every address gains in every block."""


def start_s(slot):
    return GENESIS_S + 12 * slot


def trace(row):
    """A simulated bid or delivery as a relay gives it."""
    same = ("slot", "parent_hash", "block_hash", "builder_pubkey", "proposer_fee_recipient", "block_number")
    fields = {name: row[name] for name in same} | {"value": row["value_wei"], "gas_used": 15_000_000}
    fields["proposer_pubkey"] = "0x" + "a" * 96
    if "offset_ms" in row:
        received_ms = start_s(row["slot"]) * 1000 + row["offset_ms"]
        fields |= {"timestamp": received_ms // 1000, "timestamp_ms": received_ms}
    return {name: str(value) for name, value in fields.items()}


def rpc_block(row):
    """A simulated block as a node gives it."""
    return {
        "number": hex(row["block_number"]),
        "hash": row["block_hash"],
        "parentHash": row["parent_hash"],
        "timestamp": hex(start_s(row["slot"])),
        "miner": row["coinbase"],
        "extraData": "0x" + row["extra_data"].hex(),
        "transactions": [],
    }


class Service:
    """`faults` may be changed at any time, and `injected` counts those that have struck."""

    def __init__(self):
        self.faults, self.injected, self.is_down, self._turns = set(), Counter(), False, count()

    def __call__(self, request):
        if self.is_down:
            return Reply(b"<html>Connection timed out</html>", 522)
        fault = {0: "429", 1: "cut body", 4: "500"}.get(next(self._turns) % 11)
        if not self.strikes(fault):
            return self.answer(request)
        if fault == "cut body":
            return cut(self.answer(request))
        return Reply({"code": int(fault), "message": "try again"}, int(fault), {"Retry-After": 0})

    def strikes(self, fault):
        if fault in self.faults:
            self.injected[fault] += 1
        return fault in self.faults


class Archive(Service):
    def __init__(self, market):
        super().__init__()
        self.unpublished = set()
        with TemporaryDirectory() as folder:
            paths = [path for feed in ("all", "top") for path in write_archives(Path(folder), [market], feed)]
            self.files = {path.name: path.read_bytes() for path in paths}

    def answer(self, request):
        month, name = request.path.split("/")[-2:]
        if name not in self.files or month != name[:7] or name[:10] in map(str, self.unpublished):
            return Reply(b"Not Found", 404)
        return file_reply(request, self.files[name])


class Relay(Service):
    def __init__(self, deliveries=(), bids=()):
        super().__init__()
        self.deliveries, self.bids = sorted(deliveries, key=lambda row: -int(row["slot"])), list(bids)

    def answer(self, request):
        query = {name: int(value) for name, value in request.query.items()}
        if request.path == "/relay/v1/data/bidtraces/proposer_payload_delivered":
            return self._delivered(query)
        if request.path == "/relay/v1/data/bidtraces/builder_blocks_received":
            return self._received(query)
        return Reply(b"404 page not found", 404)

    def _delivered(self, query):
        most = 4 if "page limit" in self.faults else 200
        limit = query.get("limit", most)
        if limit > most:
            self.strikes("page limit")
            return Reply({"code": 400, "message": f"maximum limit is {most}"}, 400)
        page = [row for row in self.deliveries if int(row["slot"]) <= (query.get("cursor") or 2**63)][:limit]
        return Reply(page[:-1] if len(page) > 2 and self.strikes("short page") else page)

    def _received(self, query):
        if "cursor" in query or "slot" not in query:
            return Reply(b"need to query for specific slot or block_hash or block_number", 400)
        return Reply([row for row in self.bids if int(row["slot"]) == query["slot"]][: query.get("limit")])


class Node(Service):
    """The market's chain between two blocks of no interest. All that came before is pruned."""

    def __init__(self, market):
        super().__init__()
        rows, auctions = market.blocks.to_dicts(), market.bids["slot"]
        first, last = rows[0], rows[-1]
        before = {"slot": auctions.min() - 1, "block_number": first["block_number"] - 1}
        after = {"slot": auctions.max() + 1, "block_number": last["block_number"] + 1}
        before = first | before | {"block_hash": first["parent_hash"], "parent_hash": "0x" + "0" * 64}
        after = last | after | {"block_hash": "0x" + "f" * 64, "parent_hash": last["block_hash"]}
        self.blocks = {row["block_number"]: rpc_block(row) for row in (before, *rows, after)}
        self.finalized = max(self.blocks)
        self.refusal = Reply(
            {"jsonrpc": "2.0", "id": None, "error": {"code": 31, "message": "Batch of 3"}}, 500
        )

    def answer(self, request):
        if isinstance(request.body, dict):
            return Reply(self.call(request.body))
        if len(request.body) > 3 and self.strikes("refused batch"):
            return self.refusal
        replies = [self.call(call) for call in request.body]
        return Reply(replies[::-1] if self.strikes("unordered batch") else replies)

    def call(self, call):
        if call["method"] == "eth_getBalance":
            return {"jsonrpc": "2.0", "id": call["id"], "result": hex(GAIN_WEI * int(call["params"][1], 16))}
        assert (call["method"], call["params"][1]) == ("eth_getBlockByNumber", False)
        number = self.finalized if call["params"][0] == "finalized" else int(call["params"][0], 16)
        reply = {"jsonrpc": "2.0", "id": call["id"]}
        if number < min(self.blocks):
            return reply | {"error": {"code": 4444, "message": "pruned history unavailable"}}
        return reply | {"result": self.blocks.get(number)}


class Sources:
    def __init__(self, market, more_relays):
        def at(relay, frame):
            return map(trace, frame.filter(relay=relay).to_dicts())

        self.archive, self.node = Archive(market), Node(market)
        self.relays = {name: Relay(at(name, market.deliveries), at(name, market.bids)) for name in RELAYS}
        self.relays |= more_relays
        self.services = {"archive": self.archive, "node": self.node, **self.relays}
        self.servers = {}

    def inject(self, faults):
        for service in self.services.values():
            service.faults = set(faults)

    def requests(self):
        """How many each service has had since this was last called."""
        counts = {name: len(server.requests) for name, server in self.servers.items() if server.requests}
        for server in self.servers.values():
            server.requests.clear()
        return counts

    def configure(self, home, **settings):
        """Writes a bidaudit.toml that points every URL here, and waits for nothing."""
        urls = {"archive_url": self.servers["archive"].url, "rpc_url": self.servers["node"].url}
        relays = {f"relays.{name}": self.servers[name].url for name in self.relays}
        values = {"request_interval_s": 0, "rpc_interval_s": 0, "backoff_s": 0} | urls | relays | settings
        home.mkdir(parents=True, exist_ok=True)
        lines = [f"{name} = {json.dumps(value)}\n" for name, value in values.items()]
        (home / "bidaudit.toml").write_text("[update]\n" + "".join(lines))
        return home


@contextmanager
def mev_servers(market, **more_relays):
    sources = Sources(market, more_relays)
    with ExitStack() as stack:
        sources.servers = {name: stack.enter_context(serving(s)) for name, s in sources.services.items()}
        yield sources
