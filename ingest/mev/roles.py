"""The columns that MEV sources share, as roles of the table reader."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import polars as pl

from ingest.table import IDENTIFIER, INTEGER, TEXT, CellType, Role, has_columns
from ingest.table.packing import first_bytes, members

TRACE = ("slot", "block_hash", "builder_pubkey", "proposer_pubkey", "gas_used")
"""The fields by which a relay's record of a bid or a delivery is known."""
_BLANK = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"  # This covers byte-order marks and the other half of UTF-16.


def hex_digits(fewest: int, most: int, *, recurs: bool = True) -> CellType:
    """Hex in lower case with 0x, for which PostgreSQL writes \\x. A value that `recurs` is checked once."""
    pattern = f"^0x[0-9a-f]{{{fewest},{most}}}$"

    def as_written(cells: pl.Series) -> tuple[pl.Series]:
        text = cells.cast(pl.String)
        if (text.unique() if recurs else text).str.contains(pattern).all():
            return (text,)
        return (text.set(~text.str.contains(pattern), None),)

    def read(cells: pl.Series) -> pl.Series:
        return as_written(cells.str.to_lowercase().str.replace(r"^\\x", "0x"))[0]

    return CellType(f"0x and {'' if fewest == most else 'up to '}{most} hex digits", read, cast=as_written)


ADDRESS = hex_digits(40, 40)
NAME = replace(TEXT, no_value=IDENTIFIER.no_value)

SLOT = Role("slot", INTEGER, required=False)
BLOCK_NUMBER = Role("block_number", INTEGER, required=False)
BLOCK_HASH = Role("block_hash", hex_digits(64, 64, recurs=False), required=False)
PARENT_HASH = Role("parent_hash", hex_digits(64, 64), required=False)
BUILDER = Role("builder_pubkey", hex_digits(1, 96))
RELAY = Role("relay", NAME, required=False, aliases=("relay_name",))
PROPOSER = Role("proposer_fee_recipient", ADDRESS, required=False, aliases=("proposer_mev_recipient",))
COINBASE = Role("coinbase", ADDRESS, required=False, aliases=("block_fee_recipient", "builder_fee_recipient"))
VALUE_NAMES = ("value_wei", "value_gwei", "value_eth")


def is_json_with(path: Path, names: Collection[str]) -> bool:
    return start_of(path).startswith((b"[{", b'{"')) and has_columns(path, names)


def is_parquet_with(path: Path, names: Collection[str]) -> bool:
    return start_of(path).startswith(b"PAR1") and has_columns(path, names)


def start_of(path: Path) -> bytes:
    """A file's first bytes without white space; none for an archive of several files."""
    return first_bytes(path, 256).translate(None, _BLANK) if len(members(path)) <= 1 else b""
