"""Published Parquet dumps, read a batch at a time."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ingest.mev.fields import WEI_TYPE, only_where
from ingest.mev.rows import Conform, Lines
from ingest.source import Batch
from ingest.table.packing import damaged

BATCH_ROWS = 1 << 17
UINT256 = pa.binary(32)


def is_parquet_with(path: Path, names: Collection[str]) -> bool:
    try:
        return set(names) <= set(pq.read_schema(path).names)
    except (pa.ArrowException, OSError):
        return False


def read_parquet(path: Path, names: Sequence[str], conform: Conform) -> Iterator[Batch]:
    """Hands `conform` the named columns, with nulls for those that the file lacks."""
    line = 1
    try:
        with pq.ParquetFile(path) as file:
            present = [name for name in names if name in file.schema_arrow.names]
            for batch in file.iter_batches(BATCH_ROWS, columns=present):
                found = {name: _cells(batch[name]) for name in present}
                absent = dict.fromkeys(names, pa.nulls(batch.num_rows, pa.string()))
                numbers = pa.array(np.arange(line, line + batch.num_rows))
                yield from conform(absent | found, Lines.of_table(numbers, pa.table(found)))
                line += batch.num_rows
    except (pa.ArrowException, OSError) as error:
        raise damaged(path, error) from error


def _cells(column: pa.Array) -> pa.Array:
    """Integers, text, or epoch seconds for a time. Xatu pads text with zero bytes."""
    if pa.types.is_timestamp(column.type):
        return column.cast(pa.timestamp("s", "UTC"), safe=False).cast(pa.int64())
    if column.type == UINT256:
        return _uint256(column).cast(pa.string())
    if pa.types.is_integer(column.type):
        return column
    if pa.types.is_floating(column.type):
        column = only_where(pc.invert(pc.is_nan(column)), column)
    text = pc.ascii_rtrim(column.cast(pa.string()), "\0")
    return only_where(pc.not_equal(text, ""), text)


def _uint256(column: pa.Array) -> pa.Array:
    """Xatu does not document the byte order, but no amount of wei fills more than half of the bytes."""
    cells = np.frombuffer(column.buffers()[1], np.uint8).reshape(-1, 32)[column.offset :][: len(column)]
    is_big_endian = ~cells[:, :16].any(axis=1, keepdims=True)
    little = np.where(is_big_endian, cells[:, ::-1], cells)
    low = pa.py_buffer(np.ascontiguousarray(little[:, :16]))
    wei = pa.Array.from_buffers(WEI_TYPE, len(column), [None, low])
    beyond_any_bid = pa.scalar(10**38 - 1, WEI_TYPE)
    return only_where(column.is_valid(), pc.if_else(little[:, 15:].any(axis=1), beyond_any_bid, wei))
