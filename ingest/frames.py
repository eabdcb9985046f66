"""Frames of pandas or Polars as tables to read."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from ingest.table.pandas_frames import from_pandas

if TYPE_CHECKING:
    import pandas as pd


@contextmanager
def saved_frame(frame: "pl.DataFrame | pd.DataFrame") -> Iterator[Path]:
    """The frame as a Parquet file, so that it is read and identified as any other input is."""
    from pyarrow.parquet import write_table

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "frame.parquet")
        if isinstance(frame, pl.DataFrame):
            frame.write_parquet(path)
        else:
            write_table(from_pandas(frame), path)
        yield path
