import json
import random
from itertools import count

import pytest

from ingest.http.client import Client, Policy
from ingest.http.errors import HttpError
from ingest.mev import node, relays
from ingest.mev.outcomes import NotPublished, Shortfall
from ingest.mev.slots import slots_of
from tests.support.loopback import Reply, in_turn, serving
from tests.support.mev_files import DAY, tiny_market
from tests.support.mev_servers import FAULTS, GAIN_WEI, Node, Relay, trace

MARKET = tiny_market(DAY.replace(month=2, day=28), days=3, slots_per_day=70)
SLOTS = slots_of(DAY)
HASHES = [row["block_hash"] for row in MARKET.blocks.to_dicts() if row["slot"] in SLOTS]
DELIVERIES = [trace(row) | {"at": row["relay"]} for row in MARKET.deliveries.to_dicts()]


def ask(function, service, slots=SLOTS):
    with serving(service) as server, Client(Policy(backoff_s=0)) as client:
        return list(function(client, server.url, slots))


def in_any_order(records):
    return sorted(json.dumps(record, sort_keys=True) for record in records)


@pytest.mark.parametrize("faults", [set(), FAULTS])
def test_paging_finds_every_payload_of_the_day_once_though_slots_straddle_pages(faults):
    relay = Relay(DELIVERIES)
    relay.faults = faults
    expected = [row for row in DELIVERIES if int(row["slot"]) in SLOTS]
    assert in_any_order(ask(relays.delivered_payloads, relay)) == in_any_order(expected)


@pytest.mark.parametrize(
    ("reply", "message"), [(Reply(DELIVERIES[-5:]), "does not page"), (Reply({"data": []}), "not a list")]
)
def test_a_relay_that_breaks_the_contract_is_not_taken_for_an_empty_one(reply, message):
    with pytest.raises(HttpError, match=message):
        ask(relays.delivered_payloads, in_turn(reply))


def test_bids_are_asked_for_by_slot_alone_and_a_relays_public_key_is_not_sent():
    with serving(in_turn(Reply(status=204))) as server, Client(Policy()) as client:
        assert not list(relays.bids_received(client, server.url.replace("//", "//0xabc@"), [7]))
    assert (server.requests[0].query, server.requests[0].headers["Authorization"]) == ({"slot": "7"}, None)


def test_a_dead_relay_is_not_asked_for_every_slot():
    with serving(in_turn(Reply(status=404))) as server, Client(Policy()) as client, pytest.raises(HttpError):
        list(relays.bids_received(client, server.url, SLOTS))
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    "refusal",
    [
        Reply({"error": {"code": 31, "message": "Batch of more than 3 requests"}}, 500),
        Reply({"jsonrpc": "2.0", "id": None, "error": {"code": -32600, "message": "batch too large"}}),
        Reply([{"jsonrpc": "2.0", "id": 1, "error": {"code": -32600, "message": "batch too large"}}]),
        Reply(b"Payload Too Large", 413),
    ],
)
def test_a_refused_batch_is_halved(refusal):
    chain = Node(MARKET)
    chain.faults, chain.refusal = {"refused batch", "unordered batch"}, refusal
    assert [block["hash"] for block in ask(node.finalized_headers, chain)] == HASHES
    assert 4 <= chain.injected["refused batch"] <= 8


def test_what_a_batch_leaves_out_is_asked_for_again():
    chain = Node(MARKET)

    def too_large(request):
        reply = chain(request)
        error = {"error": {"code": -32003, "message": "response too large"}}
        return Reply([*reply.body[:20], error]) if isinstance(request.body, list) else reply

    assert [block["hash"] for block in ask(node.finalized_headers, too_large)] == HASHES


@pytest.mark.parametrize("absent", [{"result": None}, {"error": {"code": 4444, "message": "pruned"}}])
def test_one_lagging_server_behind_a_load_balancer_loses_no_block(absent):
    chain, rng = Node(MARKET), random.Random(0)

    def balanced(request):
        def answer(call):
            return {"jsonrpc": "2.0", "id": call["id"], **absent} if rng.random() < 0.1 else chain.call(call)

        return Reply(
            list(map(answer, request.body)) if isinstance(request.body, list) else answer(request.body)
        )

    for _ in range(5):
        assert [block["hash"] for block in ask(node.finalized_headers, balanced)] == HASHES


def test_a_halved_batch_grows_back():
    chain, turns, sizes = Node(MARKET), count(), []

    def briefly_overloaded(request):
        if isinstance(request.body, list):
            sizes.append(len(request.body))
            if next(turns) < 4:
                return Reply(b"Payload Too Large", 413)
        return chain(request)

    assert len(ask(node.finalized_headers, briefly_overloaded)) == len(HASHES)
    assert sizes[:9] == [50, 25, 12, 6, 3, 3, 6, 12, 24]


def test_a_coinbases_gain_is_its_change_in_balance_without_withdrawals():
    chain = Node(MARKET)
    first = next(block for block in chain.blocks.values() if block["hash"] == HASHES[0])
    first["withdrawals"] = [
        {"address": address, "amount": "0x2"} for address in (first["miner"], "0x" + "0" * 40)
    ]
    gains = {row["block_hash"]: int(row["coinbase_gain"]) for row in ask(node.coinbase_gains, chain)}
    assert gains == dict.fromkeys(HASHES, GAIN_WEI) | {HASHES[0]: GAIN_WEI - 2 * 10**9}


@pytest.mark.parametrize(
    ("slots", "cause"), [(range(SLOTS.start), "idle"), (range(SLOTS.start + 5000, SLOTS.stop), "expired")]
)
def test_a_relay_with_less_than_the_day_says_why(slots, cause):
    with pytest.raises(Shortfall) as shortfall:
        ask(relays.delivered_payloads, Relay(row for row in DELIVERIES if int(row["slot"]) in slots))
    assert shortfall.value.cause == cause


def test_blocks_wait_until_the_whole_day_is_finalized():
    chain = Node(MARKET)
    chain.finalized = MARKET.blocks.filter(block_hash=HASHES[-2])["block_number"].item()
    with pytest.raises(NotPublished):
        ask(node.finalized_headers, chain)
    chain.finalized += 1
    assert [block["hash"] for block in ask(node.finalized_headers, chain)] == HASHES


def test_a_broken_chain_gives_no_blocks():
    chain = Node(MARKET)
    next(block for block in chain.blocks.values() if block["hash"] == HASHES[9])["hash"] = "0x" + "1" * 64
    with pytest.raises(HttpError, match="one chain"):
        ask(node.finalized_headers, chain)


def test_a_pruned_start_is_not_taken_for_missed_slots():
    chain = Node(MARKET)
    oldest = MARKET.blocks.filter(block_hash=HASHES[9])["block_number"].item()
    chain.blocks = {number: block for number, block in chain.blocks.items() if number >= oldest}
    with pytest.raises(HttpError, match=r"update\.rpc_url"):
        ask(node.finalized_headers, chain)


def test_recorded_bids_come_through_faults_unchanged(real_data):
    replies = [json.loads(path.read_text()) for path in (real_data / "mev" / "api").glob("*_bids_*.json")]
    relay = Relay(bids=(bid for reply in replies for bid in reply))
    relay.faults = FAULTS
    found = ask(relays.bids_received, relay, [5771427, 7566613, 7567001, 7567002, 7613244])
    assert in_any_order(found) == sorted(set(in_any_order(relay.bids)))
    assert set(relay.injected) == {"429", "500", "cut body"}
