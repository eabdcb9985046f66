"""Recognising an OCDS file, and reading it in batches."""

import json
import re
from collections.abc import Iterator
from itertools import islice

import polars as pl

from ingest.procurement.ocds.bids import rows_of
from ingest.procurement.ocds.fields import Json, text
from ingest.procurement.ocds.releases import processes
from ingest.source import Batch, Kept, Rejected, Source
from ingest.table.packing import first_bytes, members
from ingest.table.text import PEEK
from warehouse.tables.procurement import TENDERS

_BATCH_ROWS = 100_000
_SHOWN = 2000  # characters of a rejected record
_START = re.compile(rb'(\xef\xbb\xbf)?\s*[\[{].*"(ocid|releases|records)"\s*:', re.DOTALL)
_TEXTS = ("tender", "item", "firm", "firm_name", "buyer", "item_code", "item_group", "modality", "set_aside")
_SCHEMA = pl.Schema(
    {
        **dict.fromkeys((*_TEXTS, "reason", "text"), pl.String),
        "line": pl.Int64,
        "won": pl.Boolean,
        "date": pl.Date,
        "price": pl.Float64,
        "reference_price": pl.Float64,
    }
)


def recognises(source: Source) -> bool:
    """A flat table of JSON Lines may have an ocid too, but also has a column that says who won."""
    if "won" in source.roles or len(members(source.path)) > 1:
        return False
    start = first_bytes(source.path, PEEK)
    return bool(_START.match(start)) and not re.search(rb'"won"\s*:', start)


def read(source: Source) -> Iterator[Batch]:
    rows = _rows(source)
    while batch := list(islice(rows, _BATCH_ROWS)):
        frame = pl.DataFrame(batch, _SCHEMA)
        yield Kept(TENDERS, frame.filter(pl.col("reason").is_null()).drop("reason", "text"))
        yield Rejected(frame.select("line", "reason", "text").drop_nulls("reason"))


def _rows(source: Source) -> Iterator[Json]:
    for line, release in processes(source.path):
        if not text(release, "ocid"):
            yield _rejected(line, "the release has no ocid", release)
            continue
        for row in rows_of(release):
            yield row | {"line": line} if row["firm"] else _rejected(line, "the bid names no tenderer", row)


def _rejected(line: int, reason: str, record: object) -> Json:
    shown = json.dumps(record, default=str, ensure_ascii=False)[:_SHOWN]
    return {"line": line, "reason": reason, "text": shown}
