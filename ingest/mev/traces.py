"""Bid traces: the bids that relays received and the payloads they delivered, from their API or from Xatu."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from ingest.mev import fields
from ingest.mev.rows import Cells, Columns, Lines, checked, constant
from ingest.source import Batch
from warehouse.settings.mev import MevSettings
from warehouse.tables.mev import BIDS, DELIVERIES

SIGNATURE = ("slot", "block_hash", "builder_pubkey", "proposer_pubkey", "gas_used", "value")
"""Fields that every trace has. A bid's has `timestamp` too."""
NAMES = (
    "slot",
    "block_number",
    "block_hash",
    "parent_hash",
    "builder_pubkey",
    "value",
    "proposer_fee_recipient",
    "relay",
    "relay_name",
    "timestamp",
    "timestamp_ms",
    "optimistic_submission",
)


def bids(cells: Cells, lines: Lines, *, feed: str, settings: MevSettings) -> Iterator[Batch]:
    rows = len(lines.numbers)
    columns = {
        **_shared(cells),
        "timestamp_ms": (_milliseconds(cells), fields.WHOLE),
        "clock": (constant("relay", rows), fields.TEXT),
        "is_optimistic": (cells["optimistic_submission"], fields.FLAG),
        "feed": (constant(feed, rows), fields.TEXT),
    }
    return checked(BIDS, columns, lines, settings)


def deliveries(cells: Cells, lines: Lines, *, settings: MevSettings) -> Iterator[Batch]:
    return checked(DELIVERIES, _shared(cells), lines, settings)


def _shared(cells: Cells) -> Columns:
    return {
        "slot": (cells["slot"], fields.SLOT),
        "builder_pubkey": (cells["builder_pubkey"].dictionary_encode(), fields.KEY.required),
        "value_wei": (cells["value"], fields.WEI),
        "block_hash": (cells["block_hash"], fields.HASH.required),
        "parent_hash": (cells["parent_hash"].dictionary_encode(), fields.HASH),
        "block_number": (cells["block_number"], fields.WHOLE),
        "proposer_fee_recipient": (cells["proposer_fee_recipient"].dictionary_encode(), fields.ADDRESS),
        "relay": (pc.coalesce(cells["relay"], cells["relay_name"]), fields.TEXT),
    }


def _milliseconds(cells: Cells) -> pa.Array:
    """Older relays give whole seconds only, and leave the milliseconds out or at zero."""
    exact, seconds = (cells[name].cast(pa.string()) for name in ("timestamp_ms", "timestamp"))
    exact, seconds = (fields.only_where(pc.not_equal(time, "0"), time) for time in (exact, seconds))
    return pc.coalesce(exact, pc.binary_join_element_wise(seconds, "000", ""))
