"""The checks that every MEV row passes, whichever layout it came from."""

import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import reduce
from typing import Self

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from ingest.mev.fields import WEI_TYPE, Field, only_where
from ingest.mev.slots import MERGE_SLOT, SECONDS_PER_DAY
from ingest.source import Batch, Kept, Rejected
from warehouse.settings.mev import MevSettings
from warehouse.table import Table
from warehouse.tables.mev import GENESIS_S, SECONDS_PER_SLOT

WEI_PER_ETH = 10**18
HOUR_MS = 3_600_000
SHOWN_ROW = 2000  # characters

Cells = Mapping[str, pa.Array]
Columns = Mapping[str, tuple[pa.Array, Field]]
"""For each column of a raw table: the source's cells, null where empty, and how to read them."""
Fault = tuple[pa.Array, str]


@dataclass(frozen=True)
class Lines:
    """Where a batch's rows stand in their file, and what those at given positions looked like there."""

    numbers: pa.Array
    texts: Callable[[Sequence[int]], list[str]]

    @classmethod
    def of_table(cls, numbers: pa.Array, rows: pa.Table) -> Self:
        """For files whose rows are not text."""
        return cls(numbers, lambda at: [json.dumps(row, default=str) for row in rows.take(at).to_pylist()])

    def where(self, keep: pa.Array) -> "Lines":
        places = pc.indices_nonzero(keep)
        return Lines(self.numbers.filter(keep), lambda at: self.texts(places.take(at).to_pylist()))


Conform = Callable[[Cells, Lines], Iterator[Batch]]
"""Turns a batch of a source's cells into kept and rejected rows."""


def checked(table: Table, columns: Columns, lines: Lines, settings: MevSettings) -> Iterator[Batch]:
    kept, rejected = sift(columns, lines, settings)
    yield Kept(table, kept)
    yield from rejected


def sift(columns: Columns, lines: Lines, settings: MevSettings) -> tuple[pa.Table, list[Rejected]]:
    """Typed rows with `day` and `line`, and the others, each with the first fault found in it."""
    values = {name: field.parse(cells) for name, (cells, field) in columns.items()}
    start_s = pc.add(pc.multiply(values["slot"], SECONDS_PER_SLOT), GENESIS_S)
    day = pc.divide(start_s, SECONDS_PER_DAY).cast(pa.int32()).cast(pa.date32())
    rows = pa.table({**values, "day": day, "line": lines.numbers})

    misplaced = _found(_misplaced(values, start_s))
    faults = [*_found(_unreadable(columns, values)), *misplaced, *_found(_excluded(values, settings))]
    if not faults:
        return rows, []
    for mask, _ in misplaced:
        day = only_where(pc.invert(mask), day)
    is_bad = reduce(pc.or_, (mask for mask, _ in faults))
    rejected = {
        "line": lines.numbers.filter(is_bad),
        "reason": pc.coalesce(*(pc.if_else(mask.filter(is_bad), reason, None) for mask, reason in faults)),
        "text": [text[:SHOWN_ROW] for text in lines.texts(pc.indices_nonzero(is_bad).to_pylist())],
        "day": day.filter(is_bad),
    }
    return rows.filter(pc.invert(is_bad)), [Rejected(pl.DataFrame(rejected))]


def malformed(texts: Mapping[int, str], reason: str) -> Iterator[Rejected]:
    """Lines that could not be split into cells at all."""
    if texts:
        shown = [text[:SHOWN_ROW] for text in texts.values()]
        yield Rejected(pl.DataFrame({"line": list(texts), "reason": reason, "text": shown}))


def constant(text: str, rows: int) -> pa.Array:
    return pa.DictionaryArray.from_arrays(np.zeros(rows, np.int32), [text])


def _unreadable(columns: Columns, values: Mapping[str, pa.Array]) -> Iterator[Fault]:
    for name, (cells, field) in columns.items():
        if field.is_required and cells.null_count:
            yield cells.is_null(), f"{name} is missing"
        if values[name].null_count > cells.null_count:
            yield pc.and_(cells.is_valid(), values[name].is_null()), f"{name} is not {field.expects}"


def _misplaced(values: Mapping[str, pa.Array], start_s: pa.Array) -> Iterator[Fault]:
    """Faults after which a row's day cannot be told."""
    yield pc.less(values["slot"], MERGE_SLOT), f"the slot is before the Merge (slot {MERGE_SLOT})"
    yield pc.greater(start_s, int(time.time()) + SECONDS_PER_DAY), "the slot is in the future"
    if "timestamp_ms" in values:
        gap_ms = pc.abs(pc.subtract(values["timestamp_ms"], pc.multiply(start_s, 1000)))
        yield pc.greater(gap_ms, HOUR_MS), "timestamp_ms is more than an hour from the start of its slot"


def _excluded(values: Mapping[str, pa.Array], settings: MevSettings) -> Iterator[Fault]:
    if settings.fork_slot is not None:
        reason = f"the slot is at or past mev.fork_slot ({settings.fork_slot}), where the auction changes"
        yield pc.greater_equal(values["slot"], settings.fork_slot), reason
    if "value_wei" in values:
        limit = pa.scalar(Decimal(settings.max_bid_eth * WEI_PER_ETH), WEI_TYPE)
        reason = f"the value is a placeholder: above mev.max_bid_eth ({settings.max_bid_eth} ETH)"
        yield pc.greater(values["value_wei"], limit), reason


def _found(faults: Iterator[Fault]) -> list[Fault]:
    return [(mask.fill_null(False), reason) for mask, reason in faults if mask.true_count]
