"""Excel workbooks."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import fastexcel
import polars as pl

from ingest.table.grid import BATCH_ROWS, HEADER_ROWS, Grid, numbered
from ingest.table.packing import members
from warehouse.errors import Refused


def is_workbook(path: Path) -> bool:
    return "xl/workbook.xml" in members(path)


def grids(path: Path) -> Iterator[Grid]:
    """Each of the first rows of each sheet as the header."""
    for sheet in fastexcel.read_excel(path.read_bytes()).sheet_names:
        top = _load(path, sheet, skip_rows=0, n_rows=HEADER_ROWS, dtypes="string")
        for line, names in enumerate(top.rows(), 1):
            yield Grid([name or "" for name in names], partial(_batches, path, sheet, line), sheet=sheet)


def _batches(path: Path, sheet: str, header_line: int) -> Iterator[pl.DataFrame]:
    cells = _load(path, sheet, skip_rows=header_line, schema_sample_rows=None)
    cells = cells.with_columns((~pl.selectors.numeric()).cast(pl.String))
    yield from numbered(cells, header_line + 1).iter_slices(BATCH_ROWS)


def _load(path: Path, sheet: str, **options: Any) -> pl.DataFrame:
    try:
        return (
            fastexcel.read_excel(path.read_bytes()).load_sheet(sheet, header_row=None, **options).to_polars()
        )
    except fastexcel.FastExcelError as error:
        raise Refused(f"{path.name} is a damaged workbook ({error}).\nSave it again from Excel.") from error
