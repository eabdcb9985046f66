import json
from datetime import date

import polars as pl
import pytest

from analytics.simulate.mev import CLIENT_DEFAULT_EXTRA_DATA
from bidaudit.demo.mev import write_blocks
from tests.support.mev_files import read, same, tiny_market
from tests.support.mev_servers import rpc_block, start_s, trace
from warehouse.errors import Refused
from warehouse.tables.mev import DELIVERIES, HEADERS, PROFITS

MARKET = tiny_market(slots_per_day=60)
BLOCKS = [rpc_block(row) for row in MARKET.blocks.to_dicts()]
REPLIES = [{"jsonrpc": "2.0", "id": 1, "result": block} for block in BLOCKS]
HEADER = ("slot", "block_number", "block_hash", "coinbase")
DELIVERY = ("slot", "block_hash", "builder_pubkey", "value_wei", "proposer_fee_recipient")


def assert_is_the_chain(headers):
    headers = headers.unique("slot").sort("slot")
    texts = [
        None if data == CLIENT_DEFAULT_EXTRA_DATA else data.decode() for data in MARKET.blocks["extra_data"]
    ]
    assert None in texts
    assert same(headers, MARKET.blocks, *HEADER)
    assert headers["extra_data"].to_list() == texts


@pytest.fixture
def dataalways(tmp_path):
    def changed(change):
        path = write_blocks(tmp_path / "blocks.parquet", [MARKET])
        change(pl.read_parquet(path.read_bytes())).write_parquet(path)
        return read("mev-blocks", path)

    return changed


@pytest.mark.parametrize("flag", [pl.Boolean, pl.Int64, pl.Float64])
def test_dataalways_whatever_its_column_types(dataalways, flag):
    reading = dataalways(lambda rows: rows.cast({"payload_delivered": flag, "slot": pl.Float64}))
    assert_is_the_chain(reading.rows(HEADERS))
    assert same(reading.rows(DELIVERIES), MARKET.deliveries, *DELIVERY, "relay")


@pytest.mark.parametrize(
    "change",
    [
        {"payload_delivered": False},
        {"relay": pl.lit("out-of-scope")},
        {"relay": None, "payload_delivered": True},
    ],
)
def test_a_row_that_is_no_delivery_still_gives_its_block(dataalways, change):
    reading = dataalways(lambda rows: rows.with_columns(**change, builder_pubkey="builder_fee_recipient"))
    assert_is_the_chain(reading.rows(HEADERS))
    assert reading.rows(DELIVERIES).is_empty()


def test_the_daily_layout_gives_eth_as_floats_and_extra_data_as_text(dataalways):
    kept = ("slot", "block_number", "block_hash", "builder_pubkey", "relay")
    reading = dataalways(lambda rows: rows.select(*kept, value_eth=12.1, extra_data=pl.lit("Titan")))
    assert set(reading.rows(DELIVERIES)["value_wei"]) == {121 * 10**17}
    assert set(reading.rows(HEADERS)["extra_data"]) == {"Titan"}


def test_a_bad_delivery_does_not_pass_for_a_locally_built_block(dataalways):
    slot = MARKET.deliveries["slot"][-1]
    reading = dataalways(
        lambda rows: rows.with_columns(
            value=pl.when(pl.col("slot") != slot).then("value").otherwise(pl.lit("oops"))
        )
    )
    assert slot not in reading.rows(HEADERS)["slot"]
    assert {row["text"].split(",")[0] for row in reading.rejected.values()} == {str(slot)}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(BLOCKS),
        json.dumps(REPLIES),
        "\n".join(map(json.dumps, REPLIES)),
        "\n".join(json.dumps(reply, indent=2) for reply in REPLIES),
    ],
    ids=["blocks", "batch", "lines", "indented"],
)
def test_json_rpc_blocks(tmp_path, text):
    (tmp_path / "blocks.json").write_text(text)
    headers = read("mev-blocks", tmp_path / "blocks.json").rows(HEADERS)
    assert_is_the_chain(headers)
    assert same(headers, MARKET.blocks, "slot", "parent_hash")


def test_an_unknown_block_or_one_between_slots_is_rejected(tmp_path):
    between = BLOCKS[1] | {"timestamp": hex(start_s(9_000_000) + 5)}
    (tmp_path / "blocks.json").write_text(json.dumps([REPLIES[0] | {"result": None}, between, BLOCKS[2]]))
    reading = read("mev-blocks", tmp_path / "blocks.json")
    assert (reading.rows(HEADERS)["line"].to_list(), list(reading.rejected)) == ([3], [1, 2])


def test_xatu_blocks(tmp_path):
    MARKET.blocks.select(
        "block_number",
        "block_hash",
        block_date_time=pl.from_epoch(start_s(pl.col("slot")) * 1000, "ms").dt.replace_time_zone("UTC"),
        author="coinbase",
        extra_data="0x" + pl.col("extra_data").bin.encode("hex"),
    ).write_parquet(tmp_path / "20000000.parquet")
    assert_is_the_chain(read("mev-blocks", tmp_path / "20000000.parquet").rows(HEADERS))


def test_delivered_payloads_from_a_relay_or_from_xatu(tmp_path):
    traces = pl.DataFrame(trace(row) | {"relay_name": row["relay"]} for row in MARKET.deliveries.to_dicts())
    traces.write_json(tmp_path / "reply.json")
    traces.drop("parent_hash").write_parquet(tmp_path / "1.parquet")
    for name, layout in (("reply.json", "delivered payloads"), ("1.parquet", "Xatu deliveries")):
        reading = read("mev-blocks", tmp_path / name)
        assert reading.layout == layout
        assert same(reading.rows(DELIVERIES), MARKET.deliveries, *DELIVERY, "relay")


def test_a_recorded_block(real_data):
    headers = read("mev-blocks", real_data / "mev" / "api" / "helios_block.json").rows(HEADERS)
    assert headers.select("day", "block_number").rows() == [(date(2025, 2, 25), 21_925_176)]
    assert headers["extra_data"][0].startswith("Titan")


def test_wei_that_dataalways_stored_as_floats_keep_their_digits(dataalways):
    reading = dataalways(lambda rows: rows.with_columns(value=9.6724880390124e16))
    assert set(reading.rows(DELIVERIES)["value_wei"]) == {96_724_880_390_124_000}


@pytest.mark.parametrize(
    ("timing", "offset_ms"),
    [
        ({"slot_time_ms": 11_723.0}, -277),
        ({"bid_timestamp_ms": pl.col("block_timestamp") * 1000.0 + 5}, 5),
        ({"slot_time_ms": 0.0, "bid_timestamp_ms": pl.col("block_timestamp") * 1000 + 10**6}, None),
    ],
)
def test_a_block_file_says_when_the_winning_bid_arrived(dataalways, timing, offset_ms):
    rows = dataalways(lambda rows: rows.with_columns(**timing)).rows(DELIVERIES)
    assert set(rows["timestamp_ms"] - start_s(rows["slot"]) * 1000) == {offset_ms}


def test_a_dataalways_file_saved_as_csv_reads_the_same(tmp_path):
    original = write_blocks(tmp_path / "blocks.parquet", [MARKET])
    pl.read_parquet(original).write_csv(tmp_path / "blocks.csv")
    copy, published = read("mev-blocks", tmp_path / "blocks.csv"), read("mev-blocks", original)
    for table in (HEADERS, DELIVERIES):
        assert copy.rows(table).drop("line").equals(published.rows(table).drop("line"))


def test_a_warehouse_export_of_the_chain_has_times_instead_of_slots(tmp_path):
    MARKET.blocks.select(
        time=pl.from_epoch(start_s(pl.col("slot"))).dt.to_string("%Y-%m-%d %H:%M:%S.000 UTC"),
        number="block_number",
        hash="block_hash",
        miner="coinbase",
        extra_data="0x" + pl.col("extra_data").bin.encode("hex"),
    ).write_csv(tmp_path / "export.csv")
    reading = read("mev-blocks", tmp_path / "export.csv")
    assert_is_the_chain(reading.rows(HEADERS))
    assert reading.rows(DELIVERIES).is_empty()


def test_deliveries_need_no_value_and_take_a_stated_relay(tmp_path):
    traces = pl.DataFrame(map(trace, MARKET.deliveries.to_dicts()))
    traces.drop("value").with_columns(relay_name=pl.lit("north")).write_parquet(tmp_path / "1.parquet")
    rows = read("mev-blocks", tmp_path / "1.parquet").rows(DELIVERIES)
    assert (rows.height, rows["value_wei"].count()) == (traces.height, 0)
    traces.write_json(tmp_path / "reply.json")
    rows = read("mev-blocks", tmp_path / "reply.json", constants={"relay": "south"}).rows(DELIVERIES)
    assert rows["relay"].to_list() == ["south"] * traces.height
    with pytest.raises(Refused, match="not a role"):
        read("mev-blocks", tmp_path / "reply.json", {"nonsense": "x"})


def test_profits_may_come_alone_and_be_negative(tmp_path):
    (tmp_path / "profits.csv").write_text("slot,builder_profit\n8000000,0.25\n8000001,-0.001\n")
    reading = read("mev-blocks", tmp_path / "profits.csv", {"unit": "eth"})
    assert reading.rows(PROFITS)["profit_wei"].to_list() == [25 * 10**16, -(10**15)]


def test_the_fields_of_glamsterdam_mark_a_header(tmp_path):
    later = [BLOCKS[1] | {"blockAccessListHash": "0x" + "1" * 64}, BLOCKS[2] | {"slotNumber": "0xaa0001"}]
    (tmp_path / "blocks.json").write_text(json.dumps([BLOCKS[0], *later]))
    assert read("mev-blocks", tmp_path / "blocks.json").rows(HEADERS)["is_after_fork"].to_list() == [
        False,
        True,
        True,
    ]


def test_the_field_of_bids_is_not_mistaken_for_winners(tmp_path):
    bids = pl.DataFrame(map(trace, MARKET.bids.to_dicts()))
    bids.write_json(tmp_path / "bids.json")
    bids.select("slot", "block_hash", "builder_pubkey", "value").write_csv(tmp_path / "bids.csv")
    for name in ("bids.json", "bids.csv"):
        with pytest.raises(Refused, match="add mev-bids"):
            read("mev-blocks", tmp_path / name)
