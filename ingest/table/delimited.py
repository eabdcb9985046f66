"""CSV. Arrow splits blocks in which each line is one full row; the csv module splits the others."""

import csv
import io
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TextIO

import polars as pl
import pyarrow as pa
import pyarrow.csv

from ingest.table.grid import HEADER_ROWS, Conventions, Grid, from_rows, numbered
from ingest.table.text import MAX_LINE, PEEK, open_text, read_lines

SEPARATORS = ",;\t|"

csv.field_size_limit(MAX_LINE)


def grids(path: Path, conventions: Conventions) -> Iterator[Grid]:
    """Each of the first rows as the header, under each separator."""
    with open_text(path, conventions.member, conventions.encoding, peek=True) as text:
        start = read_lines(text, path.name, PEEK)[:PEEK]
    for separator in conventions.separator or SEPARATORS:
        rows = csv.reader(io.StringIO(start), delimiter=separator, skipinitialspace=True)
        for names in islice(rows, HEADER_ROWS):
            batches = partial(_batches, path, conventions, separator, rows.line_num, len(names))
            yield Grid(names, batches, separator)


def _batches(
    path: Path, conventions: Conventions, separator: str, lines_read: int, width: int
) -> Iterator[pl.DataFrame]:
    with open_text(path, conventions.member, conventions.encoding) as text:
        for _ in range(lines_read):
            read_lines(text, path.name, 0)
        while block := read_lines(text, path.name):
            if (cells := _split_regular(block, separator, width)) is not None:
                yield numbered(cells, lines_read + 1)
                lines_read += cells.height
            else:
                lines = list(io.StringIO(block))
                rows = _split_irregular(lines, text, path.name, separator)
                yield from_rows(
                    [_fit(cells, width, lines_read + at, flaw) for at, cells, flaw in rows], width
                )
                lines_read += len(lines)


def _split_regular(block: str, separator: str, width: int) -> pl.DataFrame | None:
    last_line = block[block.rfind("\n", 0, -1) + 1 :]
    if last_line.count('"') % 2 or ('"' in block and f'{separator} "' in block):
        return None
    data = block.encode()
    names = [str(index) for index in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    return pl.DataFrame(table) if table.num_rows == data.count(b"\n", 0, -1) + 1 else None


def _split_irregular(
    lines: list[str], text: TextIO, name: str, separator: str
) -> Iterator[tuple[int, list[str], str | None]]:
    """Each row's line within the block, its cells and its flaw. A row that runs on extends `lines`."""

    def onward(index: int) -> Iterator[str]:
        while index < len(lines) or (more := read_lines(text, name, 0)):
            if index == len(lines):
                lines.append(more)
            yield lines[index]
            index += 1

    split = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    done = 0
    while done < len(lines):
        start, rows = done, split(onward(done), strict=True)
        try:
            while done < len(lines):
                yield done + 1, next(rows), None
                done = start + rows.line_num
        except csv.Error:  # a stray quote spoils its own line only
            is_open = lines[done].count('"') % 2
            yield done + 1, next(split([lines[done]])), "a quote is not closed" if is_open else None
            done += 1


def _fit(cells: list[str], width: int, line: int, flaw: str | None) -> tuple[str | int | None, ...]:
    if any(cell.strip() for cell in cells[width:]):
        flaw = f"{len(cells)} cells under {width} column names; put quotes around a cell with a separator"
        return *cells[: width - 1], " ".join(cells[width - 1 :]), line, flaw
    return *cells[:width], *[None] * (width - len(cells)), line, flaw
