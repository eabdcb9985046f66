"""Parquet files."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import polars as pl
import pyarrow as pa
from pyarrow.parquet import ParquetFile

from ingest.table.grid import Grid, batch_rows, numbered
from ingest.table.packing import damaged, open_bytes


def grids(path: Path, member: str | None) -> Iterator[Grid]:
    with _opened(path, member) as file:
        names = file.schema_arrow.names
    yield Grid(names, partial(_batches, path, member))


def _batches(path: Path, member: str | None) -> Iterator[pl.DataFrame]:
    line = 1
    with _opened(path, member) as file:
        for batch in file.iter_batches(batch_rows(len(file.schema_arrow))):
            columns = {str(place): _flat(column) for place, column in enumerate(batch.columns)}
            yield numbered(pl.DataFrame(columns), line)
            line += batch.num_rows


@contextmanager
def _opened(path: Path, member: str | None) -> Iterator[ParquetFile]:
    with open_bytes(path, member) as stream:
        try:
            yield ParquetFile(stream if stream.seekable() else io.BytesIO(stream.read()))
        except (pa.ArrowException, OSError) as error:
            raise damaged(path, error) from error


def _flat(cells: pa.Array) -> pl.Series:
    """Numbers as they are, and all else as text. A list or a record is no cell."""
    if pa.types.is_nested(cells.type):
        return pl.Series(pa.nulls(len(cells), pa.string()))
    column = pl.Series(cells.cast(pa.string()) if pa.types.is_decimal256(cells.type) else cells)
    if column.dtype.is_numeric():
        return column
    if column.dtype == pl.Binary:
        try:
            return column.cast(pl.String)
        except pl.exceptions.PolarsError:
            return "0x" + column.bin.encode("hex")
    return column.dt.to_string() if column.dtype.is_temporal() else column.cast(pl.String)
