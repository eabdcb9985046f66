"""Tells a file's format from its content, and reads Parquet and JSON Lines."""

import io
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa

from ingest.table import delimited, workbook
from ingest.table.documents import json_lines, parse_json
from ingest.table.grid import BATCH_ROWS, HEADER_ROWS, Conventions, Grid, from_rows, numbered
from ingest.table.packing import first_bytes, open_bytes
from ingest.table.text import open_text
from warehouse.errors import Refused


def grids(path: Path, conventions: Conventions, *, peek: bool) -> Iterator[Grid]:
    """Every way in which the file may be a table. With `peek`, only its start is looked at."""
    if workbook.is_workbook(path):
        return workbook.grids(path)
    if first_bytes(path, 4, conventions.member) == b"PAR1":
        return _parquet(path, conventions.member)
    with open_text(path, conventions.member, conventions.encoding, peek=True) as text:
        is_json = text.read(1024).lstrip().startswith("{")
    return _json_lines(path, conventions.member, peek) if is_json else delimited.grids(path, conventions)


def _parquet(path: Path, member: str | None) -> Iterator[Grid]:
    import pyarrow.parquet

    def opened() -> pyarrow.parquet.ParquetFile:
        with open_bytes(path, member) as stream:
            return pyarrow.parquet.ParquetFile(path if stream.seekable() else io.BytesIO(stream.read()))

    def damaged(error: Exception) -> Refused:
        return Refused(f"{path.name} is a damaged Parquet file ({error}).\nGet a new copy of it.")

    def batches() -> Iterator[pl.DataFrame]:
        line = 1
        try:
            with opened() as file:
                for batch in file.iter_batches(BATCH_ROWS):
                    yield numbered(pl.DataFrame([_flat(pl.Series(c)) for c in batch.columns]), line)
                    line += batch.num_rows
        except (pa.ArrowException, OSError) as error:
            raise damaged(error) from error

    try:
        with opened() as file:
            names = file.schema_arrow.names
    except (pa.ArrowException, OSError) as error:
        raise damaged(error) from error
    yield Grid(names, batches)


def _flat(column: pl.Series) -> pl.Series:
    if column.dtype.is_numeric():
        return column
    if column.dtype.is_nested():
        return pl.repeat(None, len(column), dtype=pl.String, eager=True)
    if column.dtype == pl.Binary:
        try:
            return column.cast(pl.String)
        except pl.exceptions.PolarsError:
            return "0x" + column.bin.encode("hex")
    return column.dt.to_string() if column.dtype.is_temporal() else column.cast(pl.String)


def _json_lines(path: Path, member: str | None, peek: bool) -> Iterator[Grid]:
    def records() -> Iterator[tuple[int, bytes, dict[str, Any] | None]]:
        for line, data in json_lines(path, member):
            try:
                record = parse_json(data, path.name, parse_int=str, parse_float=str, parse_constant=str)
            except ValueError:
                record = None
            yield line, data, record if isinstance(record, dict) else None

    def batches(names: list[str]) -> Iterator[pl.DataFrame]:
        rows = (
            (*(_scalar(record.get(name)) for name in names), line, None)
            if record is not None
            else (data.decode(), *[None] * (len(names) - 1), line, "the line is not a JSON object")
            for line, data, record in records()
        )
        while batch := list(islice(rows, BATCH_ROWS)):
            yield from_rows(batch, len(names))

    seen = islice(records(), HEADER_ROWS if peek else None)
    names = list({name: None for _, _, record in seen for name in record or ()})
    yield Grid(names, partial(batches, names), decimal="point")


def _scalar(value: Any) -> str | None:
    return str(value) if isinstance(value, str | bool) else None
