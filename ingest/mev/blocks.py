"""The `mev-blocks` KIND: the chain's blocks, and the relays' word on who built them."""

import re
from collections.abc import Iterator
from functools import partial

import pyarrow as pa

from ingest.mev import dataalways, fields, traces
from ingest.mev.parquet import is_parquet_with, read_parquet
from ingest.mev.records import is_json_with, read_records
from ingest.mev.rows import Cells, Lines, sift
from ingest.mev.slots import slot_starting_at
from ingest.source import Batch, Kept, Layout, Source
from warehouse.settings.mev import MevSettings
from warehouse.tables.mev import HEADERS

RPC_NAMES = ("number", "hash", "timestamp", "miner", "extraData", "parentHash")
XATU_NAMES = ("block_number", "block_hash", "block_date_time", "author", "extra_data")
_QUANTITY = re.compile(r"0[xX][0-9a-fA-F]{1,16}")


def _is_xatu_deliveries(source: Source) -> bool:
    is_trace = is_parquet_with(source.path, (*traces.SIGNATURE, "relay_name"))
    return is_trace and not is_parquet_with(source.path, ["timestamp_ms"])


def _is_delivered_payloads(source: Source) -> bool:
    return is_json_with(source.path, traces.SIGNATURE) and not is_json_with(source.path, ["timestamp"])


def _read_xatu_deliveries(source: Source) -> Iterator[Batch]:
    return read_parquet(source.path, traces.NAMES, partial(traces.deliveries, settings=source.settings.mev))


def _read_delivered_payloads(source: Source) -> Iterator[Batch]:
    return read_records(source.path, traces.NAMES, partial(traces.deliveries, settings=source.settings.mev))


def _read_xatu_blocks(source: Source) -> Iterator[Batch]:
    def conform(cells: Cells, lines: Lines) -> Iterator[Batch]:
        named = dict(zip(RPC_NAMES, (cells[name] for name in XATU_NAMES), strict=False))
        return _headers(named | {"parentHash": pa.nulls(len(lines.numbers))}, lines, source.settings.mev)

    return read_parquet(source.path, XATU_NAMES, conform)


def _read_rpc_blocks(source: Source) -> Iterator[Batch]:
    def conform(cells: Cells, lines: Lines) -> Iterator[Batch]:
        decimal = {name: fields.each(_decimal, cells[name], pa.string()) for name in ("number", "timestamp")}
        return _headers({**cells, **decimal}, lines, source.settings.mev)

    return read_records(source.path, RPC_NAMES, conform)


def _decimal(quantity: str) -> str:
    """Nodes give quantities in hex, and client libraries save them in decimal."""
    return str(int(quantity, 16)) if _QUANTITY.fullmatch(quantity) else quantity


def _slot_of(timestamps: pa.Array) -> pa.Array:
    return pa.array(map(slot_starting_at, fields.WHOLE.read(timestamps).fill_null(0).to_pylist()), pa.int64())


def _headers(cells: Cells, lines: Lines, settings: MevSettings) -> Iterator[Batch]:
    columns = {
        "block_hash": (cells["hash"], fields.HASH.required),
        "block_number": (cells["number"], fields.WHOLE.required),
        "slot": (cells["timestamp"], fields.Field(_slot_of, "told by the block's timestamp").required),
        "parent_hash": (cells["parentHash"], fields.HASH),
        "coinbase": (cells["miner"], fields.ADDRESS),
        "extra_data": (cells["extraData"], fields.EXTRA_DATA),
    }
    rows, rejected = sift(columns, lines, settings)
    yield Kept(
        HEADERS, rows.drop("extra_data").append_column("extra_data", fields.as_text(rows["extra_data"]))
    )
    yield from rejected


DELIVERED_PAYLOADS = Layout("delivered payloads", _is_delivered_payloads, _read_delivered_payloads)
RPC_BLOCKS = Layout("JSON-RPC blocks", lambda source: is_json_with(source.path, RPC_NAMES), _read_rpc_blocks)
LAYOUTS = (
    Layout("dataalways", dataalways.recognises, dataalways.read),
    Layout("Xatu blocks", lambda source: is_parquet_with(source.path, XATU_NAMES), _read_xatu_blocks),
    Layout("Xatu deliveries", _is_xatu_deliveries, _read_xatu_deliveries),
    DELIVERED_PAYLOADS,
    RPC_BLOCKS,
)
