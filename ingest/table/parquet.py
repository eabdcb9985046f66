"""Parquet files."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
from pyarrow.parquet import ParquetFile

from ingest.table.grid import Grid, batch_rows, numbered
from ingest.table.packing import damaged, open_bytes

_UINT256 = pa.binary(32)


def grids(path: Path, member: str | None) -> Iterator[Grid]:
    with _opened(path, member) as file:
        names = file.schema_arrow.names
    yield Grid(names, partial(_batches, path, member))


def _batches(path: Path, member: str | None) -> Iterator[pl.DataFrame]:
    with _opened(path, member) as file:
        yield from numbered_batches(file.iter_batches(batch_rows(len(file.schema_arrow))))


def numbered_batches(batches: Iterable[pa.RecordBatch]) -> Iterator[pl.DataFrame]:
    line = 1
    for batch in batches:
        yield numbered(
            pl.DataFrame({str(place): _flat(cells) for place, cells in enumerate(batch.columns)}), line
        )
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
    if cells.type == _UINT256:
        return _uint256(cells)
    column = pl.Series(cells.cast(pa.string()) if pa.types.is_decimal256(cells.type) else cells)
    if column.dtype.is_numeric():
        return column.fill_nan(None) if column.dtype.is_float() else column
    if column.dtype == pl.Binary:
        try:
            return column.cast(pl.String).str.strip_chars_end("\0")
        except pl.exceptions.PolarsError:
            return "0x" + column.bin.encode("hex")
    return column.dt.to_string() if column.dtype.is_temporal() else column.cast(pl.String)


def _uint256(cells: pa.Array) -> pl.Series:
    """ClickHouse's UInt256, whose byte order shows in which half is zero. Larger values are given in hex."""
    data = np.frombuffer(cells.buffers()[1], np.uint8).reshape(-1, 32)[cells.offset :][: len(cells)]
    little = np.where(data[:, :16].any(axis=1, keepdims=True), data, data[:, ::-1])
    low = pa.py_buffer(np.ascontiguousarray(little[:, :16]))
    is_large, binary = pl.Series(little[:, 15:].any(axis=1)), pl.Series(cells)
    numbers = pl.Series(pa.Array.from_buffers(pa.decimal128(38, 0), len(cells), [None, low]))
    numbers = numbers.set(is_large | binary.is_null(), None)
    return numbers.cast(pl.String).fill_null("0x" + binary.bin.encode("hex")) if is_large.any() else numbers
