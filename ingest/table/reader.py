"""Turns a table into typed batches and rejected rows."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import polars as pl

from ingest.source import Kept, Rejected, Source
from ingest.table.cells import read_cells
from ingest.table.column_profile import Column, ColumnProfiles
from ingest.table.grid import Conventions, Grid
from ingest.table.header import UNSTATED, headings, listed, locate
from ingest.table.non_data_rows import why_no_data, without_empty_rows
from ingest.table.roles import Places, Role
from ingest.table.spare_columns import (
    NAMED_NUMBERS,
    NAMED_TEXTS,
    Auction,
    by_type,
    candidates,
    known_before_bidding,
    named_values,
)
from ingest.table.spellings import Spellings
from warehouse.errors import Refused
from warehouse.table import Table

KEY_SEPARATOR = " / "
_SHOWN_CELL, _SHOWN_ROW = 60, 2000  # characters


def read_table(
    source: Source,
    roles: Sequence[Role],
    *,
    conventions: Conventions = UNSTATED,
    others: str | None = None,
    texts: str | None = None,
    auction: Auction | None = None,
    checks: Mapping[str, pl.Expr] | None = None,
    day: pl.Expr | None = None,
    wide: str | None = None,
    grid: Grid | None = None,
) -> Iterator[pl.DataFrame | Rejected]:
    """Every row that is not empty, once: in a frame of `line` and one column per role, or as rejected.

    `others` names one more column, which lists the name and value of each other numeric column, and
    `texts` one for the remaining columns. Given the `auction`, both leave out what follows from its bids.
    `checks` maps a reason to the condition under which a typed row is rejected for it. `day` dates the
    rejected rows. `wide` is the bidder's role, if the table may have a column for each bidder instead of a row.
    A `grid` that the caller has made is read in place of the file.
    """
    if auction:
        source.values("covariate")
    grid, places = locate(source, roles, conventions, wide, grid)
    typing = _Typing(source, roles, conventions, grid, places, others, texts, auction)
    used = [place for each in places.values() for place in each] or [0]
    failed = [pl.when(is_bad).then(pl.lit(reason)) for reason, is_bad in (checks or {}).items()]
    for batch in grid.batches():
        batch = without_empty_rows(batch, used)
        batch = batch.with_columns(flaw=pl.coalesce("flaw", why_no_data(batch, grid, used)))
        rows, unreadable = typing.typed(batch)
        reasons = rows.select(pl.coalesce(batch["flaw"], *unreadable, *failed)).to_series()
        is_bad = reasons.is_not_null()
        if not is_bad.all():
            yield rows.filter(~is_bad)
        if is_bad.any():
            rejected = _rejected(batch.with_columns(flaw=reasons).filter(is_bad), grid)
            if day is not None:
                rejected = rejected.hstack(rows.filter(is_bad).with_columns(day=day).select("day"))
            yield Rejected(rejected)
    typing.finish()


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
        places: Places,
        others: str | None,
        texts: str | None,
        auction: Auction | None,
    ) -> None:
        self._source, self._names, self._lists = source, grid.names, (others, texts)
        self._columns = {role: [(place, role.type) for place in places.get(role.name, [])] for role in roles}
        columns = [column for each in self._columns.values() for column in each]
        spare = candidates(source, grid, places) if others else []
        self._profiles = ColumnProfiles(source, conventions, grid, [*columns, *spare])
        self._spare = by_type(source, grid, spare, self._profiles, texts=bool(texts))
        named = headings(source, roles, grid, places)
        source.note(f"Roles: {', '.join(r if r == name else f'{r} = {name}' for r, name in named.items())}.")
        used = {place for place, _ in (*columns, *self._spare.numbers.values(), *self._spare.texts.values())}
        if ignored := listed((name for place, name in enumerate(grid.names) if place not in used), 12):
            source.note(f"Ignored: {ignored}.")
        if auction:
            self._spare = known_before_bidding(source, grid, places, self._spare, auction)
        self._spellings = {
            each: Spellings(source, conventions, grid, each) for each in columns if each[1].is_name
        }
        self._emptied: Counter[str] = Counter()

    def typed(self, batch: pl.DataFrame) -> tuple[pl.DataFrame, list[pl.Expr]]:
        """The typed rows, and for each way in which some fail, the reason of each row that does."""
        reasons: list[pl.Expr] = []
        columns: dict[str, pl.Series | pl.Expr] = {}
        for role, own in self._columns.items():
            if not own:
                columns[role.name] = _constant(self._source, role)
                continue
            values = _joined([self._values(batch, each, None if role.lenient else reasons) for each in own])
            if role.required and values.has_nulls():
                name = " + ".join(self._names[place].strip() for place, _ in own)
                reasons.append(pl.when(values.is_null()).then(pl.lit(f"{name} has no value")))
            columns[role.name] = values
        for name, spare, dtype in zip(self._lists, self._spare, (NAMED_NUMBERS, NAMED_TEXTS), strict=True):
            if name:
                columns[name] = named_values(
                    {n: self._values(batch, each, None) for n, each in spare.items()}, dtype
                )
        return batch.select("line").with_columns(**columns), reasons

    def finish(self) -> None:
        for spellings in self._spellings.values():
            spellings.check()
        for name, count in self._emptied.items():
            self._source.note(f"Unreadable under {name}: {count:,}. Their rows are kept without that value.")

    def _values(self, batch: pl.DataFrame, column: Column, reasons: list[pl.Expr] | None) -> pl.Series:
        """An unreadable cell adds to the `reasons`, or without those is only counted."""
        place, kind = column
        name = self._names[place].strip()
        reading = read_cells(batch[str(place)].set(batch["flaw"].is_not_null(), None), kind)
        values = self._profiles.values(column, reading, batch["line"])
        if unreadable := values.null_count() - reading.text.null_count():
            if reasons is None:
                self._emptied[name] += unreadable
            else:
                cell = pl.lit(reading.text.cast(pl.String).str.head(_SHOWN_CELL))
                reason = pl.concat_str(pl.lit(f'{name}: "'), cell, pl.lit(f'" is not {kind.expected}'))
                reasons.append(pl.when(values.is_null()).then(reason))
        spellings = self._spellings.get(column)
        return spellings.follow(values, batch["line"]) if spellings else values


def _joined(parts: list[pl.Series]) -> pl.Series:
    """A key of several columns, which has a value if any of them has."""
    if len(parts) == 1:
        return parts[0]
    key = pl.concat_str((part.fill_null("") for part in parts), separator=KEY_SEPARATOR)
    return pl.select(pl.when(pl.any_horizontal(part.is_not_null() for part in parts)).then(key)).to_series()


def _constant(source: Source, role: Role) -> pl.Expr:
    """The value that `--set` gives a role without a column, or else null."""
    text = source.constant(role.name)
    reading = read_cells(pl.Series([text], dtype=pl.String), role.type)
    if text is not None and (reading.values().has_nulls() or reading.is_ambiguous.any()):
        fault = "can be read in two ways" if reading.is_ambiguous.any() else "cannot be read"
        raise Refused(f'--set {role.name}: "{text}" {fault}.\nGive {role.type.expected}.')
    return pl.lit(reading.values()).first()


def _rejected(batch: pl.DataFrame, grid: Grid) -> pl.DataFrame:
    cells = pl.exclude("line", "flaw").cast(pl.String).fill_null("")
    text = pl.concat_str(cells, separator=grid.separator).str.head(_SHOWN_ROW)
    return batch.select("line", reason="flaw", text=text)
