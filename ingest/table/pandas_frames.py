"""Frames of pandas, whose columns may mix types, as Arrow tables."""

from typing import TYPE_CHECKING

import pyarrow as pa

from ingest.table.numbers import spelled

if TYPE_CHECKING:
    import pandas as pd


def from_pandas(frame: "pd.DataFrame") -> pa.Table:
    """Its columns, and those of an index that has names. A column of mixed types becomes text."""
    if levels := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(levels)
    return pa.table([_column(cells) for _, cells in frame.items()], names=list(map(str, frame.columns)))


def _column(cells: "pd.Series") -> pa.Array:
    if cells.dtype == "category":
        cells = cells.astype(object)
    try:
        return pa.array(cells, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        texts = [spelled(cell) if isinstance(cell, float) else str(cell) for cell in cells]
        return pa.array(texts, pa.string(), mask=cells.isna().to_numpy())
