"""Rows that people put in a table and that are no data: blank lines, fences, repeated headers, totals."""

import math
from collections.abc import Collection

import polars as pl

from ingest.table.cells import NUMBER, read_cells, trimmed
from ingest.table.grid import Grid

TOTAL = r"(?i)^\s*(?:grand |sub-?)?(?:totals?|totais|sum|soma)(?: geral)?:?\s*$"


def without_empty_rows(batch: pl.DataFrame, places: Collection[int]) -> pl.DataFrame:
    """The fence that closes a table copied from Markdown holds nothing either."""
    is_fence = batch["0"].cast(pl.String).str.starts_with("```")
    batch = batch.filter(~is_fence.fill_null(False))
    if not trimmed(batch[str(min(places))]).has_nulls():
        return batch
    return batch.filter(pl.any_horizontal(trimmed(cells).is_not_null() for cells in batch.drop("line")))


def why_no_data(batch: pl.DataFrame, grid: Grid, places: Collection[int]) -> pl.Expr:
    """A reason for each row that repeats the header or sums the rows above it, else null."""
    repeats = pl.all_horizontal(batch[str(place)].cast(pl.String) == grid.names[place] for place in places)
    is_total = pl.int_range(batch.height) == batch.height - 1 if _ends_in_total(batch, places) else False
    return (
        pl.when(repeats)
        .then(pl.lit("the row repeats the column names"))
        .when(is_total)
        .then(pl.lit("the row is a total of those above it"))
    )


def _ends_in_total(batch: pl.DataFrame, places: Collection[int]) -> bool:
    """A firm may be called Total, so a column must add up as well."""
    if batch.height < 3 or not batch[str(min(places))].tail(1).cast(pl.String).str.contains(TOTAL).any():
        return False
    readings = (read_cells(cells, NUMBER) for cells in batch.drop("line", "flaw"))
    columns = (reading.values(way) for reading in readings for way in range(len(reading.ways)))
    return any(cells[-1] and math.isclose(cells[-1], cells[:-1].sum(), rel_tol=1e-3) for cells in columns)
