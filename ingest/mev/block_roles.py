"""The roles of a table of blocks, under the names that nodes, relays and public data sets give them."""

import re
from dataclasses import replace
from decimal import Decimal

import polars as pl

from ingest.mev import roles as shared
from ingest.table import BOOLEAN, INTEGER, NUMBER, TEXT, TIMESTAMP, WEI, CellType, Role
from ingest.table.numbers import plain_wei

_QUANTITY = re.compile(r"0[xX][0-9a-fA-F]{1,16}")
_TIMES = ("timestamp", "time", "block_timestamp", "block_date_time", "block_datetime", "slot_start_date_time")
_PROFITS = tuple(f"{of}profit{unit}" for of in ("", "builder_") for unit in ("", "_wei", "_gwei", "_eth"))


def block_roles(amount: CellType) -> list[Role]:
    """All are optional, since a table may hold the chain's headers, the relays' deliveries, profits, or all three."""
    return [
        shared.SLOT,
        replace(shared.BLOCK_NUMBER, type=_or_hex(INTEGER), aliases=("number",)),
        Role("block_time", _or_hex(TIMESTAMP), required=False, aliases=_TIMES),
        replace(shared.BLOCK_HASH, aliases=("hash",)),
        shared.PARENT_HASH,
        replace(shared.COINBASE, aliases=(*shared.COINBASE.aliases, "miner", "author")),
        Role("extra_data", shared.NAME, required=False),
        Role("block_access_list_hash", TEXT, required=False),
        Role("slot_number", _or_hex(INTEGER), required=False),
        replace(shared.BUILDER, required=False, lenient=True),
        Role("value", amount, required=False, aliases=shared.VALUE_NAMES),
        shared.RELAY,
        Role("payload_delivered", BOOLEAN, required=False),
        shared.PROPOSER,
        Role("bid_timestamp_ms", TIMESTAMP, required=False, lenient=True),
        Role("slot_time_ms", NUMBER, required=False, lenient=True),
        Role("profit", _signed(amount), required=False, aliases=_PROFITS[1:]),
        Role("coinbase_gain", _signed(amount), required=False),
    ]


def _or_hex(kind: CellType) -> CellType:
    """Nodes give quantities in hex, and client libraries save them in decimal."""

    def read(cells: pl.Series, way: str) -> pl.Series:
        decimal = [str(int(cell, 16)) if cell and _QUANTITY.fullmatch(cell) else cell for cell in cells]
        return kind.read(pl.Series(decimal, dtype=pl.String), way)

    return replace(kind, read=read)


def _signed(amount: CellType) -> CellType:
    def read(cells: pl.Series) -> pl.Series:
        size = amount.read(cells.str.strip_prefix("-"))
        return pl.select(pl.when(cells.str.starts_with("-")).then(-pl.lit(size)).otherwise(size)).to_series()

    return replace(amount, read=read, cast=None)


def _stored_wei(cells: pl.Series) -> tuple[pl.Series]:
    if cells.dtype.is_float():
        finite = cells.set(~cells.is_finite(), None)
        cells = pl.Series(
            [cell if cell is None else f"{Decimal(repr(cell)):.0f}" for cell in finite], dtype=pl.String
        )
    return plain_wei(cells)


WEI_OR_FLOAT = replace(WEI, cast=_stored_wei)
"""Some of dataalways' files store wei as floats. No more exact copy exists, so a float's digits are taken."""
