import json

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bidaudit.demo.mev import write_blocks
from tests.support.mev_files import read, same, tiny_market
from tests.support.mev_servers import trace
from warehouse.errors import Refused
from warehouse.tables.mev import BIDS, HEADERS

MARKET = tiny_market()
TRUTH = MARKET.bids.with_columns(timestamp_ms=(pl.col("slot") * 12 + 1606824023) * 1000 + pl.col("offset_ms"))
TRACES = [trace(row) for row in MARKET.bids.to_dicts()]
BID = ("slot", "builder_pubkey", "value_wei", "timestamp_ms", "block_hash")


def as_lines(records):
    return "\n".join(map(json.dumps, records))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("dump", [json.dumps, lambda rows: json.dumps(rows, indent=4), as_lines])
def test_relay_replies(tmp_path, dump, encoding):
    (tmp_path / "bids.json").write_text(dump(TRACES), encoding)
    reading = read("mev-bids", tmp_path / "bids.json")
    assert reading.layout == "relay replies"
    assert same(reading.rows(BIDS), TRUTH, *BID, "parent_hash", "proposer_fee_recipient")


def test_a_relay_without_milliseconds_is_timed_by_its_seconds(tmp_path):
    records = [TRACES[0] | {"timestamp_ms": absent} for absent in (None, "0")]
    (tmp_path / "bids.json").write_text(json.dumps(records))
    times = read("mev-bids", tmp_path / "bids.json").rows(BIDS)["timestamp_ms"]
    assert times.to_list() == [int(TRACES[0]["timestamp"]) * 1000] * 2


def test_bad_records_are_rejected_and_the_rest_kept(tmp_path):
    bad = [7, TRACES[1] | {"builder_pubkey": None}, TRACES[2] | {"value": ["1"]}]
    (tmp_path / "bids.jsonl").write_text(as_lines([TRACES[0], *bad, TRACES[3]]) + '\n{"slot": "1')
    reading = read("mev-bids", tmp_path / "bids.jsonl")
    assert reading.rows(BIDS)["line"].to_list() == [1, 5]
    faults = {
        2: "not a valid JSON object",
        3: "builder_pubkey has no value",
        4: "not whole wei",
        6: "not a valid JSON",
    }
    assert set(reading.rejected) == set(faults)
    assert all(fault in reading.rejected[line]["reason"] for line, fault in faults.items())


def test_a_reply_that_was_cut_short_is_refused(tmp_path):
    (tmp_path / "bids.json").write_text(json.dumps(TRACES)[:-100])
    with pytest.raises(Refused, match="cut short"):
        read("mev-bids", tmp_path / "bids.json")


@pytest.mark.parametrize("order", ["little", "big"])
def test_xatu_in_clickhouse_types(tmp_path, order):
    wei = [0, 2**64, *map(int, TRUTH["value_wei"][2:-1]), 2**256 - 1]
    columns = {name: [row[name] for row in TRACES] for name in TRACES[0]}
    table = columns | {
        "slot": pa.array(map(int, columns["slot"]), pa.uint32()),
        "timestamp": pa.array(map(int, columns["timestamp"])),
        "timestamp_ms": pa.array(map(int, columns["timestamp_ms"])),
        "block_hash": pa.array(map(str.encode, columns["block_hash"]), pa.binary(66)),
        "parent_hash": pa.array([bytes(66)] * len(wei), pa.binary(66)),
        "relay_name": pa.array([b"Titan Relay"] * len(wei)),
        "optimistic_submission": [True] * len(wei),
        "value": pa.array([value.to_bytes(32, order) for value in wei], pa.binary(32)),
    }
    pq.write_table(pa.table(table), tmp_path / "1.parquet")
    reading = read("mev-bids", tmp_path / "1.parquet")
    rows = reading.rows(BIDS)
    assert rows["value_wei"].to_list() == wei[:-1]
    assert same(rows, TRUTH[:-1], "slot", "builder_pubkey", "timestamp_ms", "block_hash")
    constant = rows.select("feed", "relay", "parent_hash", "is_optimistic").unique()
    assert constant.rows() == [("xatu", "Titan Relay", None, True)]
    assert "not whole wei" in reading.rejected[len(wei)]["reason"]


def test_any_table_by_roles(tmp_path):
    TRUTH.select(BID).rename({"builder_pubkey": "who"}).write_csv(tmp_path / "mine.csv", separator=";")
    assert same(read("mev-bids", tmp_path / "mine.csv", {"builder_pubkey": "who"}).rows(BIDS), TRUTH, *BID)


def test_a_table_needs_neither_times_nor_whole_keys_and_passes_the_same_checks(tmp_path):
    rows = ["slot,builder_pubkey,value", "8000000,0xAB12,5", f"8000000,0xcd,{6 * 10**18}", "8000000,titan,5"]
    (tmp_path / "mine.csv").write_text("\n".join(rows))
    reading = read("mev-bids", tmp_path / "mine.csv", {"unit": "wei"}, max_bid_eth=5)
    assert reading.rows(BIDS).select("builder_pubkey", "clock", "feed").rows() == [("0xab12", None, "table")]
    assert [row["reason"].split()[-1] for row in reading.rejected.values()] == ["ETH)", "digits"]


def test_winners_are_not_mistaken_for_the_field_of_bids(tmp_path):
    (tmp_path / "delivered.json").write_text(json.dumps([trace(row) for row in MARKET.deliveries.to_dicts()]))
    for path in (tmp_path / "delivered.json", write_blocks(tmp_path / "blocks.parquet", [MARKET])):
        with pytest.raises(Refused, match="add mev-blocks"):
            read("mev-bids", path)


def test_recorded_replies_are_read_whole(real_data):
    for path in (real_data / "mev" / "api").glob("*_bids_*.json"):
        reading, recorded = read("mev-bids", path), json.loads(path.read_text())
        assert (reading.layout, reading.rejected) == ("relay replies", {})
        values = reading.rows(BIDS)["value_wei"].to_list() if reading.batches else []
        assert values == [int(row["value"]) for row in recorded]


def test_a_table_gives_what_the_same_rows_give_in_json(tmp_path):
    traces = pl.DataFrame(TRACES).with_columns(relay=pl.lit("north"))
    traces.write_json(tmp_path / "bids.json")
    traces.write_csv(tmp_path / "bids.csv")
    from_json, from_csv = (read("mev-bids", tmp_path / name).rows(BIDS) for name in ("bids.json", "bids.csv"))
    assert from_csv.drop("line", "feed").equals(from_json.drop("line", "feed"))
    assert set(from_csv["relay"]) == {"north"}
    assert not from_csv["parent_hash"].has_nulls()


@pytest.mark.parametrize(("unit", "amount"), [("gwei", "42837318"), ("eth", "0.042837318")])
def test_amounts_too_small_for_wei_need_their_unit(tmp_path, unit, amount):
    (tmp_path / "bids.csv").write_text(f"slot,builder_pubkey,value_{unit}\n8000000,0xab,{amount}\n")
    with pytest.raises(Refused, match=f"--map unit={unit}"):
        read("mev-bids", tmp_path / "bids.csv")
    assert (
        read("mev-bids", tmp_path / "bids.csv", {"unit": unit}).rows(BIDS)["value_wei"][0] == 42837318 * 10**9
    )


def test_block_numbers_take_their_slots_from_the_blocks_at_hand(tmp_path):
    bids = TRUTH.filter(pl.col("slot").is_in(MARKET.blocks["slot"][:3].implode()))
    missed = bids[0].with_columns(slot=pl.col("slot") - 1, timestamp_ms=pl.col("timestamp_ms") - 12_000)
    bids = pl.concat([bids, missed])
    bids.select("block_number", *BID[1:]).write_csv(tmp_path / "bids.csv")
    with pytest.raises(Refused, match="add mev-blocks"):
        read("mev-bids", tmp_path / "bids.csv")
    MARKET.blocks[:2].write_parquet(tmp_path / "headers.parquet")
    reading = read("mev-bids", tmp_path / "bids.csv", stored={HEADERS.name: [tmp_path / "headers.parquet"]})
    assert same(reading.rows(BIDS), bids.filter(pl.col("slot") <= MARKET.blocks["slot"][1]), *BID)
    assert {row["reason"][:24] for row in reading.rejected.values()} == {"no block with its number"}
