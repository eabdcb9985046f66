"""Turns a table into typed batches and rejected rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import polars as pl

from ingest.source import Kept, Rejected, Source
from ingest.table.cells import NUMBER, read_cells, trimmed
from ingest.table.grid import Conventions, Grid
from ingest.table.header import UNSTATED, Role, ignored_places, locate
from ingest.table.survey import Column, Survey
from warehouse.table import Table

NAMED_NUMBERS = pl.List(pl.Struct({"name": pl.String, "value": pl.Float64}))
_SHOWN_CELL, _SHOWN_ROW = 60, 2000  # characters


def read_table(
    source: Source,
    roles: Sequence[Role],
    *,
    conventions: Conventions = UNSTATED,
    others: str | None = None,
    checks: Mapping[str, pl.Expr] | None = None,
    day: pl.Expr | None = None,
) -> Iterator[pl.DataFrame | Rejected]:
    """Every row that is not empty, once: in a frame of `line` and one column per role, or as rejected.

    `others` names one more column, which lists the name and value of each other numeric column. `checks` maps
    a reason to the condition under which a typed row is rejected for it. `day` dates the rejected rows.
    """
    grid, places = locate(source, roles, conventions)
    columns = {role.name: (places[role.name], role.type) for role in roles if role.name in places}
    spare = _spare_columns(source, grid, places) if others else {}
    survey = Survey(source, conventions, grid, [*columns.values(), *spare.values()])
    numeric = {name: column for name, column in spare.items() if survey.is_mostly_readable(column)}
    for batch in grid.batches():
        batch = _without_empty_rows(batch, min(places.values()))
        typing = _Typing(batch, grid, survey)
        rows = batch.select("line").with_columns(
            **{
                role.name: typing.values(columns[role.name], role.required)
                for role in roles
                if role.name in places
            },
            **{role.name: _absent(role) for role in roles if role.name not in places},
        )
        if others:
            values = {name: typing.values(column, required=False) for name, column in numeric.items()}
            rows = rows.with_columns(_named_numbers(values).alias(others))
        failed = (pl.when(is_bad).then(pl.lit(reason)) for reason, is_bad in (checks or {}).items())
        repeats = _repeats_header(batch, grid, places.values())
        reasons = rows.select(pl.coalesce(batch["flaw"], repeats, *typing.reasons, *failed)).to_series()
        is_bad = reasons.is_not_null()
        if not is_bad.all():
            yield rows.filter(~is_bad)
        if is_bad.any():
            rejected = _rejected(batch.with_columns(flaw=reasons).filter(is_bad), grid)
            if day is not None:
                rejected = rejected.hstack(rows.filter(is_bad).with_columns(day=day).select("day"))
            yield Rejected(rejected)


def kept_in(
    table: Table,
    batches: Iterable[pl.DataFrame | Rejected],
    shape: Callable[[pl.DataFrame], pl.DataFrame] = lambda rows: rows,
) -> Iterator[Kept | Rejected]:
    """The batches of `read_table` as a layout gives them, with each frame shaped for a raw table."""
    for batch in batches:
        yield batch if isinstance(batch, Rejected) else Kept(table, shape(batch))


class _Typing:
    """Types the columns of one batch, and collects why rows fail."""

    def __init__(self, batch: pl.DataFrame, grid: Grid, survey: Survey) -> None:
        self._batch, self._grid, self._survey = batch, grid, survey
        self.reasons: list[pl.Expr] = []

    def values(self, column: Column, required: bool) -> pl.Series:
        place, kind = column
        name, cells = self._grid.names[place].strip(), self._batch[str(place)]
        reading = read_cells(cells.set(self._batch["flaw"].is_not_null(), None), kind)
        values = self._survey.values(column, reading, self._batch["line"])
        if values.null_count() > reading.text.null_count():
            cell = pl.lit(reading.text.str.head(_SHOWN_CELL))
            reason = pl.concat_str(pl.lit(f'{name}: "'), cell, pl.lit(f'" is not {kind.expected}'))
            self.reasons.append(pl.when(values.is_null()).then(reason))
        if required and reading.text.has_nulls():
            self.reasons.append(pl.when(reading.text.is_null()).then(pl.lit(f"{name} has no value")))
        return values


def _spare_columns(source: Source, grid: Grid, places: Mapping[str, int]) -> dict[str, Column]:
    taken = ignored_places(grid.names, source.roles) | set(places.values())
    names = {place: name.strip() for place, name in enumerate(grid.names) if place not in taken}
    return {name: (place, NUMBER) for place, name in sorted(names.items(), key=lambda item: item[1]) if name}


def _without_empty_rows(batch: pl.DataFrame, telling_place: int) -> pl.DataFrame:
    if not trimmed(batch[str(telling_place)]).has_nulls():
        return batch
    filled = (trimmed(cells).is_not_null() for cells in batch.drop("line"))
    return batch.filter(pl.any_horizontal(filled))


def _repeats_header(batch: pl.DataFrame, grid: Grid, places: Iterable[int]) -> pl.Expr:
    same = (batch[str(place)].cast(pl.String) == grid.names[place] for place in places)
    return pl.when(pl.all_horizontal(same)).then(pl.lit("the row repeats the column names"))


def _absent(role: Role) -> pl.Expr:
    return pl.lit(None, read_cells(pl.Series([""]), role.type).values().dtype)


def _named_numbers(values: Mapping[str, pl.Series]) -> pl.Expr:
    if not values:
        return pl.lit([], NAMED_NUMBERS)
    return pl.concat_list(pl.struct(name=pl.lit(name), value=column) for name, column in values.items())


def _rejected(batch: pl.DataFrame, grid: Grid) -> pl.DataFrame:
    cells = pl.exclude("line", "flaw").cast(pl.String).fill_null("")
    text = pl.concat_str(cells, separator=grid.separator).str.head(_SHOWN_ROW)
    return batch.select("line", reason="flaw", text=text)
