"""Dates that a table splits over columns: a year, a month and a day, or a date and a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import polars as pl

from ingest.table.cells import trimmed
from ingest.table.dates import with_century
from ingest.table.grid import Grid
from ingest.table.roles import Places, Role


def with_dates_joined(roles: Sequence[Role], grid: Grid, places: Places) -> tuple[Grid, Places]:
    """The grid with one more column for each date that was mapped to several."""
    for role in roles:
        if role.type.convention == "dates" and len(parts := places.get(role.name, [])) > 1:
            places = places | {role.name: [len(grid.names)]}
            heading = " + ".join(grid.names[place].strip() for place in parts)
            grid = replace(grid, names=[*grid.names, heading], batches=partial(_batches, grid, parts))
    return grid, places


def _batches(grid: Grid, parts: list[int]) -> Iterator[pl.DataFrame]:
    """A month or day of zero is not known, and neither is anything after a part that is not known."""
    for batch in grid.batches():
        first, *rest = (trimmed(batch[str(place)]).str.strip_suffix(".0") for place in parts)
        date, is_known = with_century(first), first.is_not_null()
        for part in rest:
            is_known &= ~part.str.contains(r"^(?:0+|NA|\.)$").fill_null(True)
            separated = part.str.replace(r"^([^:]*)$", "-${1}").str.replace(r"^(.*:)", " ${1}")
            date = (date + separated).zip_with(is_known, date)
        yield batch.with_columns(date.alias(str(len(grid.names))))
