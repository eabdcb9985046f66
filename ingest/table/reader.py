"""Turns a table into typed batches and rejected rows."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import polars as pl

from ingest.source import Kept, Rejected, Source
from ingest.table.cells import NUMBER, read_cells
from ingest.table.furniture import why_no_data, without_empty_rows
from ingest.table.grid import Conventions, Grid
from ingest.table.header import UNSTATED, Role, ignored_places, locate, repeated_column
from ingest.table.spellings import Spellings
from ingest.table.survey import Column, Survey
from warehouse.table import Table

NAMED_NUMBERS = pl.List(pl.Struct({"name": pl.String, "value": pl.Float64}))
_SHOWN_CELL, _SHOWN_ROW = 60, 2000  # characters
_ROW_NUMBERS = re.compile(r"|Unnamed: \d+|__index_level_\d+__|\.\.\.1")  # as pandas and R head them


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
    typing = _Typing(source, roles, conventions, grid, places, others)
    failed = [pl.when(is_bad).then(pl.lit(reason)) for reason, is_bad in (checks or {}).items()]
    for batch in grid.batches():
        batch = without_empty_rows(batch, places.values())
        rows, unreadable = typing.typed(batch)
        no_data = why_no_data(batch, grid, places.values())
        reasons = rows.select(pl.coalesce(batch["flaw"], no_data, *unreadable, *failed)).to_series()
        is_bad = reasons.is_not_null()
        if not is_bad.all():
            yield rows.filter(~is_bad)
        if is_bad.any():
            rejected = _rejected(batch.with_columns(flaw=reasons).filter(is_bad), grid)
            if day is not None:
                rejected = rejected.hstack(rows.filter(is_bad).with_columns(day=day).select("day"))
            yield Rejected(rejected)
    for spellings in typing.spellings.values():
        spellings.check()


def kept_in(
    table: Table,
    batches: Iterable[pl.DataFrame | Rejected],
    shape: Callable[[pl.DataFrame], pl.DataFrame] = lambda rows: rows,
) -> Iterator[Kept | Rejected]:
    """The batches of `read_table` as a layout gives them, with each frame shaped for a raw table."""
    for batch in batches:
        yield batch if isinstance(batch, Rejected) else Kept(table, shape(batch))


class _Typing:
    """Gives each column of a file its type, batch by batch."""

    def __init__(
        self,
        source: Source,
        roles: Sequence[Role],
        conventions: Conventions,
        grid: Grid,
        places: Mapping[str, int],
        others: str | None,
    ) -> None:
        self._roles, self._names, self._others = roles, grid.names, others
        self._columns = {role.name: (places[role.name], role.type) for role in roles if role.name in places}
        spare = _spare_columns(source, grid, places) if others else []
        self._survey = Survey(
            source, conventions, grid, [*self._columns.values(), *(column for _, column in spare)]
        )
        self._numeric: dict[str, Column] = {}
        for name, column in spare:
            if self._survey.is_readable(column) and self._numeric.setdefault(name, column) != column:
                raise repeated_column(source, name)
        self.spellings = {
            name: Spellings(source, conventions, grid, (place, kind))
            for name, (place, kind) in self._columns.items()
            if kind.is_name
        }

    def typed(self, batch: pl.DataFrame) -> tuple[pl.DataFrame, list[pl.Expr]]:
        """The typed rows, and for each way in which some fail, the reason of each row that does."""
        reasons: list[pl.Expr] = []
        columns: dict[str, pl.Series | pl.Expr] = {}
        for role in self._roles:
            if role.name not in self._columns:
                columns[role.name] = _absent(role)
                continue
            values = self._values(batch, self._columns[role.name], role.required, reasons)
            spellings = self.spellings.get(role.name)
            columns[role.name] = spellings.follow(values, batch["line"]) if spellings else values
        if self._others:
            numbers = {
                name: self._values(batch, each, False, reasons) for name, each in self._numeric.items()
            }
            columns[self._others] = _named_numbers(numbers)
        return batch.select("line").with_columns(**columns), reasons

    def _values(
        self, batch: pl.DataFrame, column: Column, required: bool, reasons: list[pl.Expr]
    ) -> pl.Series:
        place, kind = column
        name = self._names[place].strip()
        reading = read_cells(batch[str(place)].set(batch["flaw"].is_not_null(), None), kind)
        values = self._survey.values(column, reading, batch["line"])
        if values.null_count() > reading.text.null_count():
            cell = pl.lit(reading.text.str.head(_SHOWN_CELL))
            reason = pl.concat_str(pl.lit(f'{name}: "'), cell, pl.lit(f'" is not {kind.expected}'))
            reasons.append(pl.when(values.is_null()).then(reason))
        if required and reading.text.has_nulls():
            reasons.append(pl.when(reading.text.is_null()).then(pl.lit(f"{name} has no value")))
        return values


def _spare_columns(source: Source, grid: Grid, places: Mapping[str, int]) -> list[tuple[str, Column]]:
    taken = ignored_places(grid.names, source.roles) | set(places.values())
    names = sorted((name.strip(), place) for place, name in enumerate(grid.names) if place not in taken)
    return [(name, (place, NUMBER)) for name, place in names if not _ROW_NUMBERS.fullmatch(name)]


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
