import json
from datetime import date

import polars as pl
import pytest

from analytics.simulate.mev import CLIENT_DEFAULT_EXTRA_DATA
from bidaudit.demo.mev import write_blocks
from tests.support.mev_files import read, same, tiny_market
from tests.support.mev_servers import rpc_block, start_s, trace
from warehouse.tables.mev import DELIVERIES, HEADERS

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


@pytest.mark.parametrize("change", [{"payload_delivered": False}, {"relay": pl.lit("out-of-scope")}])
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
    reading = dataalways(lambda rows: rows.with_columns(value=pl.when(pl.col("slot") != slot).then("value")))
    assert slot not in reading.rows(HEADERS)["slot"]
    assert {json.loads(row["text"])["slot"] for row in reading.rejected.values()} == {slot}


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
