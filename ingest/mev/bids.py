"""The `mev-bids` KIND."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import polars as pl

from ingest.mev import archive, blocks
from ingest.mev import roles as shared
from ingest.mev.roles import TRACE, is_json_with, is_parquet_with, start_of
from ingest.mev.rows import Placement, by_block_number, known_slots, slot_during
from ingest.source import Batch, Layout, Source
from ingest.table import BOOLEAN, TIMESTAMP, Role, find_roles, kept_in, wei_in_stated_unit
from warehouse.errors import Refused
from warehouse.tables.mev import BIDS

# Older relays give whole seconds only, and leave the milliseconds out or at zero.
_RECEIPT = replace(TIMESTAMP, no_value=f"{TIMESTAMP.no_value}|^0$")
_RECEIVED_MS = pl.coalesce("timestamp_ms", "timestamp")
_BY_SLOT = Placement(pl.col("slot"), received_ms=_RECEIVED_MS)


def _roles(source: Source, unit: str | None = None) -> list[Role]:
    return [
        shared.SLOT,
        shared.BLOCK_NUMBER,
        shared.BUILDER,
        Role("value", wei_in_stated_unit(source, unit), aliases=shared.VALUE_NAMES),
        Role("timestamp_ms", _RECEIPT, required=False),
        Role("timestamp", _RECEIPT, required=False),
        shared.RELAY,
        shared.BLOCK_HASH,
        shared.PARENT_HASH,
        shared.COINBASE,
        shared.PROPOSER,
        Role("optimistic_submission", BOOLEAN, required=False),
    ]


def _read(source: Source, roles: list[Role], feed: str, placement: Placement = _BY_SLOT) -> Iterator[Batch]:
    def shape(rows: pl.DataFrame) -> pl.DataFrame:
        named = rows.rename({"value": "value_wei", "optimistic_submission": "is_optimistic"})
        clock = pl.when(_RECEIVED_MS.is_not_null()).then(pl.lit("relay"))
        return named.with_columns(timestamp_ms=_RECEIVED_MS, clock=clock, feed=pl.lit(feed)).drop("timestamp")

    return kept_in(BIDS, placement.read(source, roles), shape)


def _read_traces(source: Source, feed: str) -> Iterator[Batch]:
    if start_of(source.path) == b"[]":
        return iter(())
    return _read(source, _roles(source, "wei"), feed)


def _read_table(source: Source) -> Iterator[Batch]:
    if "value" not in source.roles and any(layout.recognises(source) for layout in blocks.PUBLISHED):
        raise Refused(
            f"{source.name} holds winning blocks, not the bids that competed for them.\n"
            f"Add it with:  {replace(source, kind='mev-blocks').command()}"
        )
    slot, *roles = _roles(source)
    if not _has_numbers_only(source):
        return _read(source, [replace(slot, required=True), *roles], "table")
    # After a missed slot its block number is bid on again, so a bid from before that was for the missed one.
    landed = by_block_number(source)
    bid_on = pl.min_horizontal(landed.slot, slot_during(_RECEIVED_MS) + 1)
    return _read(source, [slot, *roles], "table", Placement(bid_on, landed.checks, _RECEIVED_MS))


def _has_numbers_only(source: Source) -> bool:
    found = find_roles(source, [replace(role, required=False) for role in _roles(source)])
    return "block_number" in found and "slot" not in found


RELAY_REPLIES = Layout(
    "relay replies",
    lambda source: is_json_with(source.path, (*TRACE, "timestamp")) or start_of(source.path) == b"[]",
    partial(_read_traces, feed="relay_api"),
)
ARCHIVE = Layout("relayscan archive", archive.recognises, archive.read)
LAYOUTS = (
    Layout(
        "Xatu",
        lambda source: is_parquet_with(source.path, (*TRACE, "relay_name", "timestamp_ms")),
        partial(_read_traces, feed="xatu"),
    ),
    RELAY_REPLIES,
    ARCHIVE,
    Layout(
        "table",
        lambda source: True,
        _read_table,
        also_reads=lambda source: str(known_slots(source).height) if _has_numbers_only(source) else "",
    ),
)
