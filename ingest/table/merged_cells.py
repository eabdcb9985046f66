"""Values that stand once for a run of rows, as merged cells leave them in a sheet and in its CSV."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import polars as pl

from ingest.source import Source
from ingest.table.cells import trimmed
from ingest.table.grid import Grid
from ingest.table.non_data_rows import TOTAL
from ingest.table.roles import Places, Role, ignored_places, places_named

_DITTO = ['"', "''", "”", "〃", "同上", "ditto", "Ditto", "idem"]
_FEWEST_BLANK = 0.25
_MOST_REPEATED = 0.1


def columns_to_fill(source: Source) -> tuple[str, ...]:
    return tuple(name for name in source.values("fill") if name != "none")


def filled_down(source: Source, grid: Grid) -> Grid:
    """The grid in which a blank under a column of `--map fill=` takes the value above it."""
    places = [place for name in columns_to_fill(source) for place in places_named(grid.names, name)]
    return replace(grid, batches=partial(_batches, grid, list(dict.fromkeys(places)))) if places else grid


def ask_about_blanks(
    source: Source, roles: Sequence[Role], grid: Grid, places: Places, rows: pl.DataFrame
) -> None:
    """Stop if an identifier heads runs of blanks, and hardly ever repeats the row above as a written key would.

    The answer also fills the dates and spare columns that are blank in the same rows. It leaves prices and
    outcomes, which a table may give for the winner alone.
    """
    if source.values("fill") or rows.height < 4:
        return
    typed = [(place, role) for role in roles for place in places.get(role.name, [])]
    keys = [p for p, role in typed if role.type.is_name and not role.lenient and _heads_runs(rows[str(p)])]
    if not keys:
        return
    blanks = [_own(rows[str(place)]).is_null() for place in keys]
    left = ignored_places(source, grid.names) | {place for place, role in typed if not role.type.joins}
    alike = [
        place
        for place, name in enumerate(grid.names)
        if place not in left and name.strip() and any(map(_own(rows[str(place)]).is_null().equals, blanks))
    ]
    heading, share = grid.names[keys[0]].strip(), blanks[0].sum() / rows.height
    raise source.question(
        f'{source.name}: "{heading}" is blank in {share:.0%} of the rows, as under merged cells. '
        "Say whether a blank stands for the value above it.",
        {"fill": list({grid.names[place].strip(): None for place in (*keys, *alike)})},
        {"fill": "none"},
    )


def _own(column: pl.Series) -> pl.Series:
    """The cells as text, with a ditto mark as a blank."""
    cells = trimmed(column)
    return cells.set(cells.is_in(_DITTO), None)


def _heads_runs(column: pl.Series) -> bool:
    cells = _own(column)
    return (
        cells[0] is not None
        and cells.null_count() >= max(2, _FEWEST_BLANK * len(cells))
        and (cells == cells.shift()).sum() <= _MOST_REPEATED * cells.count()
    )


def _batches(grid: Grid, places: list[int]) -> Iterator[pl.DataFrame]:
    """No value is carried past the next one in the first column, or into a row that is empty or a subtotal."""
    columns = [str(place) for place in places]
    above = pl.DataFrame()
    for batch in grid.batches():
        rows = pl.concat([above, batch], how="diagonal_relaxed")
        text = pl.DataFrame([_own(cells) for cells in rows.drop("line", "flaw")])
        is_total = pl.any_horizontal(pl.all().str.contains(TOTAL).fill_null(False))
        is_data = text.select(pl.any_horizontal(pl.all().is_not_null()) & ~is_total).to_series()
        is_data &= rows["flaw"].is_null()
        given = rows.select(pl.when(is_data & text[column].is_not_null()).then(column) for column in columns)
        filled = given.select(pl.all().forward_fill().over(pl.col(columns[0]).cum_count()))
        rows = rows.with_columns(cells.zip_with(is_data, rows[cells.name]) for cells in filled)
        yield rows.slice(above.height)
        above = rows.filter(is_data).tail(1)
