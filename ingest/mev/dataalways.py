"""dataalways/mevboost-data: one row per block and relay, in either of its layouts."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from ingest.mev import fields
from ingest.mev.parquet import is_parquet_with, read_parquet
from ingest.mev.rows import WEI_PER_ETH, Cells, Lines, sift
from ingest.source import Batch, Kept, Source
from warehouse.settings.mev import MevSettings
from warehouse.tables.mev import DELIVERIES, HEADERS

_ALWAYS = ("slot", "block_number", "block_hash", "builder_pubkey", "relay", "extra_data")
_SOMETIMES = ("value", "value_eth", "payload_delivered", "builder_fee_recipient", "proposer_mev_recipient")
_BLOCK = ["day", "line", "slot", "block_number", "block_hash"]


def recognises(source: Source) -> bool:
    return any(is_parquet_with(source.path, (*_ALWAYS, value)) for value in ("value", "value_eth"))


def read(source: Source) -> Iterator[Batch]:
    return read_parquet(source.path, _ALWAYS + _SOMETIMES, partial(_conform, settings=source.settings.mev))


def _conform(cells: Cells, lines: Lines, *, settings: MevSettings) -> Iterator[Batch]:
    """Every row is a sighting of its block. Only on a delivery do the key and the value mean anything."""
    names_relay = pc.not_equal(cells["relay"], "out-of-scope").fill_null(False)
    is_delivery = pc.and_(names_relay, fields.FLAG.parse(cells["payload_delivered"]).fill_null(True))
    in_wei = fields.each(_wei_from_eth, cells["value_eth"], pa.string())
    block = {
        "slot": (cells["slot"], fields.SLOT),
        "block_number": (cells["block_number"], fields.WHOLE.required),
        "block_hash": (cells["block_hash"], fields.HASH.required),
        "coinbase": (cells["builder_fee_recipient"], fields.ADDRESS),
        "extra_data": (fields.each(_as_hex, cells["extra_data"], pa.string()), fields.EXTRA_DATA),
        "payload_delivered": (cells["payload_delivered"], fields.FLAG),
    }
    delivery = {
        "builder_pubkey": (cells["builder_pubkey"], fields.KEY.required),
        "value_wei": (pc.coalesce(cells["value"].cast(pa.string()), in_wei), fields.WEI),
        "relay": (cells["relay"], fields.TEXT),
        "proposer_fee_recipient": (cells["proposer_mev_recipient"], fields.ADDRESS),
    }
    for keep, columns in ((is_delivery, block | delivery), (pc.invert(is_delivery), block)):
        chosen = {name: (column.filter(keep), field) for name, (column, field) in columns.items()}
        rows, rejected = sift(chosen, lines.where(keep), settings)
        extra_data = fields.as_text(rows["extra_data"])
        yield Kept(HEADERS, rows.select([*_BLOCK, "coinbase"]).append_column("extra_data", extra_data))
        if keep is is_delivery:
            yield Kept(DELIVERIES, rows.select([*_BLOCK, *delivery]))
        yield from rejected


def _wei_from_eth(text: str) -> str:
    return str(round(Decimal(text) * WEI_PER_ETH)) if fields.NUMBER.fullmatch(text) else text


def _as_hex(extra_data: str) -> str:
    return extra_data if extra_data.startswith("0x") else f"0x{extra_data.encode().hex()}"
