"""The relayscan bid archive: a day's zip is inflated, parsed and checked as three stages of one stream."""

import codecs
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path, PurePosixPath

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as csv

from ingest.ahead import ahead
from ingest.mev import fields
from ingest.mev.rows import Cells, Lines, checked, constant, malformed
from ingest.mev.tabular import read_roles
from ingest.source import Batch, Edition, Source
from ingest.table import IDENTIFIER, Role, has_columns
from ingest.table.packing import damaged, first_bytes, members, open_bytes
from ingest.table.text import MAX_LINE, line_too_long
from warehouse.settings.mev import MevSettings
from warehouse.tables.mev import BIDS

HEADER = (
    b"source_type,received_at_ms,timestamp_ms,slot,slot_t_ms,value,block_hash,parent_hash,builder_pubkey,"
    b"block_number,block_fee_recipient,relay,proposer_pubkey,proposer_fee_recipient,optimistic_submission"
)
COLUMNS = HEADER.decode().split(",")
CHUNK_BYTES = 32 << 20
BLOCK_BYTES = 1 << 20  # parsed at a time, so that it stays in the processor's cache

_USED = [name for name in COLUMNS if name not in ("slot_t_ms", "proposer_pubkey")]
_UNIQUE = ("received_at_ms", "timestamp_ms", "value", "block_hash")
_TYPES = {name: pa.string() if name in _UNIQUE else pa.dictionary(pa.int32(), pa.string()) for name in _USED}
_CLOCK = fields.one_of({"0": "collector", "1": "relay", "2": "stream"}).required
_WHOLE_DAY = re.compile(r"(\d{4}-\d\d-\d\d)_(?:all|top)\.csv(?:\.gz)?")
_FEED = re.compile(r"_(all|top)(?![a-z])")


def edition_of(day: date | str) -> str:
    return f"relayscan:{day}"


def recognises(source: Source) -> bool:
    return _is_as_published(source.path) or has_columns(source.path, COLUMNS)


def read(source: Source) -> Iterator[Batch]:
    """Only a file that keeps its published name is a day's edition: any other may be an excerpt."""
    name = PurePosixPath([*members(source.path), source.path.name][0]).name
    if whole_day := _WHOLE_DAY.fullmatch(name):
        yield Edition(edition_of(whole_day[1]))
    feed = _FEED.search(name)
    conform = partial(_conform, feed=f"archive_{feed[1]}" if feed else "table", settings=source.settings.mev)
    if not _is_as_published(source.path):
        yield from read_roles(source, [Role(name, IDENTIFIER, required=False) for name in _USED], conform)
        return
    first_line = 2
    for chunk in ahead(_parse(text, source.path) for text in ahead(_whole_lines(source.path))):
        if chunk.rows.num_rows:
            cells = {name: chunk.rows[name].chunk(0) for name in _USED}
            yield from conform(cells, Lines(pa.array(first_line + chunk.places), chunk.texts))
        misshapen = {first_line + place: text for place, text in chunk.misshapen.items()}
        yield from malformed(misshapen, f"the line does not have the archive's {len(COLUMNS)} cells")
        first_line += chunk.line_count


def _conform(cells: Cells, lines: Lines, *, feed: str, settings: MevSettings) -> Iterator[Batch]:
    """getHeader rows have no key, and no time but the collector's."""
    is_header = pc.is_in(cells["source_type"], pa.array(["0"]))
    columns = {
        "slot": (cells["slot"], fields.SLOT),
        "clock": (cells["source_type"], _CLOCK),
        "value_wei": (cells["value"], fields.WEI),
        "builder_pubkey": (cells["builder_pubkey"], fields.KEY),
        "timestamp_ms": (pc.if_else(is_header, cells["received_at_ms"], cells["timestamp_ms"]), fields.WHOLE),
        "relay": (cells["relay"], fields.TEXT),
        "block_hash": (cells["block_hash"], fields.HASH),
        "parent_hash": (cells["parent_hash"], fields.HASH),
        "block_number": (cells["block_number"], fields.WHOLE),
        "coinbase": (cells["block_fee_recipient"], fields.ADDRESS),
        "proposer_fee_recipient": (cells["proposer_fee_recipient"], fields.ADDRESS),
        "is_optimistic": (cells["optimistic_submission"], fields.FLAG),
        "feed": (constant(feed, len(is_header)), fields.TEXT),
    }
    return checked(BIDS, columns, lines, settings)


def _is_as_published(path: Path) -> bool:
    if len(members(path)) > 1:
        return False
    start = first_bytes(path, len(HEADER) + 5).removeprefix(codecs.BOM_UTF8)
    return start.startswith((HEADER + b"\n", HEADER + b"\r\n"))


def _whole_lines(path: Path) -> Iterator[pa.Buffer]:
    """Inflated straight into Arrow's memory, which is only touched as far as it is filled."""
    with open_bytes(path) as stream:
        stream.readline()
        while True:
            buffer = pa.allocate_buffer(CHUNK_BYTES + MAX_LINE)
            view = memoryview(buffer).cast("B")
            size = stream.readinto(view[:CHUNK_BYTES])  # type: ignore[attr-defined]
            if not size:
                return
            rest = stream.readline(MAX_LINE)
            if len(rest) == MAX_LINE:
                raise line_too_long(path.name)
            view[size : size + len(rest)] = rest
            yield buffer.slice(0, size + len(rest))


@dataclass(frozen=True)
class _Chunk:
    """`places` and the keys of `misshapen` count lines from 0. Blank lines are in neither."""

    text: pa.Buffer
    line_count: int
    rows: pa.Table
    places: np.ndarray
    misshapen: dict[int, str]

    def texts(self, rows: Sequence[int]) -> list[str]:
        lines = self.text.to_pybytes().splitlines()
        return [lines[place].decode(errors="replace") for place in self.places[rows]]


def _parse(text: pa.Buffer, path: Path) -> _Chunk:
    misshapen: dict[int, str] = {}

    def set_aside(row: csv.InvalidRow) -> str:
        misshapen[row.number - 1] = row.text
        return "skip"

    try:
        rows = csv.read_csv(
            text,
            csv.ReadOptions(column_names=COLUMNS, use_threads=False, block_size=BLOCK_BYTES),
            csv.ParseOptions(quote_char=False, ignore_empty_lines=False, invalid_row_handler=set_aside),
            csv.ConvertOptions(column_types=_TYPES, include_columns=_USED, strings_can_be_null=True),
        ).combine_chunks()
    except pa.ArrowInvalid as error:
        raise damaged(path, ValueError("it holds bytes that are not text")) from error
    line_count = rows.num_rows + len(misshapen)
    places = np.delete(np.arange(line_count), list(misshapen))
    if rows["source_type"].null_count:
        is_filled = np.any([column.is_valid() for column in rows.columns], axis=0)
        rows, places = rows.filter(is_filled), places[is_filled]
    return _Chunk(text, line_count, rows, places, misshapen)
