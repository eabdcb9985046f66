"""A day of the relayscan archive, as it is published: inflated and split into cells as two stages of one stream."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.csv as csv

from ingest.prefetch import prefetch
from ingest.table.grid import Grid, from_rows
from ingest.table.packing import damaged, first_bytes, members, open_bytes
from ingest.table.text import MAX_LINE, line_too_long

HEADER = (
    b"source_type,received_at_ms,timestamp_ms,slot,slot_t_ms,value,block_hash,parent_hash,builder_pubkey,"
    b"block_number,block_fee_recipient,relay,proposer_pubkey,proposer_fee_recipient,optimistic_submission"
)
COLUMNS = HEADER.decode().split(",")
CHUNK_BYTES = 32 << 20
BLOCK_BYTES = 1 << 20  # So much is split at a time, which keeps it in the processor's cache.

_USED = [name for name in COLUMNS if name not in ("slot_t_ms", "proposer_pubkey")]
_UNIQUE = ("received_at_ms", "timestamp_ms", "value", "block_hash")
_TYPES = {name: pa.string() if name in _UNIQUE else pa.dictionary(pa.int32(), pa.string()) for name in _USED}


@dataclass(frozen=True)
class Chunk:
    """Whole lines of `text`. Those with the right number of cells are in `cells`, with their numbers in `lines`."""

    text: pa.Buffer
    first_line: int
    cells: pa.Table
    lines: pl.Series
    misshapen: list[int]

    def grid_of(self, chosen: pl.Series) -> Grid:
        """The chosen rows of `cells`, and the misshapen lines, for the table reader."""
        texts, width = self.text.to_pybytes().splitlines(), len(COLUMNS)
        flaw = f"the line does not have the archive's {width} cells"
        rows = []
        for line in sorted([*self.lines.filter(chosen), *self.misshapen]):
            text = texts[line - self.first_line].decode(errors="replace")
            cells = text.split(",", width - 1)
            rows.append(
                (*cells, *[""] * (width - len(cells)), line, None if text.count(",") == width - 1 else flaw)
            )
        return Grid(COLUMNS, lambda: from_rows(iter(rows), width), decimal="point")


def is_as_published(path: Path) -> bool:
    if len(members(path)) > 1:
        return False
    start = first_bytes(path, len(HEADER) + 5).removeprefix(codecs.BOM_UTF8)
    return start.startswith((HEADER + b"\n", HEADER + b"\r\n"))


def chunks(path: Path) -> Iterator[Chunk]:
    return prefetch(_split(prefetch(_whole_lines(path)), path))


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


def _split(texts: Iterator[pa.Buffer], path: Path) -> Iterator[Chunk]:
    first_line = 2
    for text in texts:
        cells, misshapen = _cells(text, path)
        count = cells.num_rows + len(misshapen)
        lines = pl.Series(first_line + np.delete(np.arange(count), misshapen))
        yield Chunk(text, first_line, cells, lines, [first_line + place for place in misshapen])
        first_line += count


def _cells(text: pa.Buffer, path: Path) -> tuple[pa.Table, list[int]]:
    """The cells of the sound lines, and the places of the others from 0. The archive quotes nothing."""
    misshapen: list[int] = []

    def set_aside(row: csv.InvalidRow) -> str:
        misshapen.append(row.number - 1)
        return "skip"

    try:
        cells = csv.read_csv(
            text,
            csv.ReadOptions(column_names=COLUMNS, use_threads=False, block_size=BLOCK_BYTES),
            csv.ParseOptions(quote_char=False, ignore_empty_lines=False, invalid_row_handler=set_aside),
            csv.ConvertOptions(column_types=_TYPES, include_columns=_USED, strings_can_be_null=True),
        )
    except pa.ArrowInvalid as error:
        raise damaged(path, ValueError("it holds bytes that are not text")) from error
    return cells.combine_chunks(), misshapen
