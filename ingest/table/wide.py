"""Tables with a column for each bidder, turned into tables with a row for each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import polars as pl

from ingest.source import Source
from ingest.table.cells import NUMBER, TEXT, read_cells
from ingest.table.grid import Grid
from ingest.table.roles import Places, Role, ignored_places, match, places_named, plain

HEADINGS = "the headings"
"""Stands for the column of the bidder's role where the headings name the bidders."""

_ANY_VALUE = replace(TEXT, no_value=NUMBER.no_value)
_NUMBERED = re.compile(r"(\D*?)(\d+)(\D*)")

Series = dict[str, dict[str, int]]
"""For each role that has a column per bidder, the position of each bidder's column by its label."""


def lengthened(source: Source, roles: Sequence[Role], grid: Grid, bidder: str) -> tuple[Grid, Places] | None:
    """The long form of a wide grid and its roles, or None if it is not wide.

    Where no column names the `bidder`, the headings do. A bidder whose cells hold no value did not bid.
    """
    places = match(source, roles, grid.names)
    series = _mapped(source, roles, grid.names)
    grouped = _grouped(grid, places) if bidder not in places else {}
    series |= grouped
    if bidder not in places or series:
        # A numbered series outranks a column that is merely named like its role, such as the winner's price.
        mapped = {role: each for role, each in places.items() if source.values(role)}
        free = [role for role in roles if role.name not in (*mapped, *series, *source.constants)]
        series |= _numbered(source, free, grid.names, mapped)
    if not any(role.name == bidder or not role.type.joins for role in roles if role.name in series):
        return None
    wide = {place for columns in series.values() for place in columns.values()}
    # Under the bidders' names, every heading that repeats is a bidder's own, whether or not it has a role.
    wide |= {place for place, name in enumerate(grid.names) if grouped and grid.names.count(name) > 1}
    shared = [place for place in range(len(grid.names)) if place not in wide]
    names = [grid.names[place] for place in shared]
    found = {role: [shared.index(p) for p in each] for role, each in places.items() if wide.isdisjoint(each)}
    for role, columns in series.items():
        found[role] = [len(names)]
        first, *_, last = (grid.names[place].strip() for place in [*columns.values()] * 2)
        names.append(first if first == last else f"{first} to {last}")
    is_named_by_heading = bidder not in found and source.constant(bidder) is None
    if is_named_by_heading:
        found[bidder] = [len(names)]
        names.append(HEADINGS)
    return replace(
        grid, names=names, batches=partial(_batches, grid, shared, series, is_named_by_heading)
    ), found


def _mapped(source: Source, roles: Sequence[Role], names: list[str]) -> Series:
    """`--map price='bid_*'` labels each column by what the star stands for, and a repeated `--map` by its name."""
    series: Series = {}
    for role in roles:
        values = source.values(role.name)
        if len(values) == 1 and "*" in values[0] and values[0] not in map(str.strip, names):
            pattern = re.compile("(.+)".join(map(re.escape, values[0].split("*", 1))), re.IGNORECASE)
            taken = ignored_places(source, names).union(
                *match(source, [other for other in roles if other is not role], names).values()
            )
            matches = ((pattern.fullmatch(name.strip()), place) for place, name in enumerate(names))
            series[role.name] = {
                hit[1].strip(): place for hit, place in matches if hit and place not in taken
            }
        elif len(values) > 1 and not role.type.joins and all(places_named(names, each) for each in values):
            places = [places_named(names, each)[0] for each in values]
            series[role.name] = {names[place].strip(): place for place in places}
    return {role: columns for role, columns in series.items() if columns}


def _grouped(grid: Grid, places: Places) -> Series:
    """A role's heading that repeats under each bidder's name, which stands over the first of that bidder's columns."""
    series: Series = {}
    for role, own in places.items():
        if len(own) > 1 and len({grid.names[place] for place in own}) == 1:
            names = [[name.strip() for name in grid.above[: place + 1] if name.strip()] for place in own]
            if all(names) and len({each[-1] for each in names}) == len(own):
                series[role] = {each[-1]: place for each, place in zip(names, own, strict=True)}
    return series


def _numbered(source: Source, roles: Sequence[Role], names: list[str], places: Places) -> Series:
    """Columns such as firm1, bid1, firm2 and bid2, which are a role's name and a number."""
    taken = ignored_places(source, names).union(*places.values())
    by_stem: Series = {}
    for place, name in enumerate(names):
        if place not in taken and (parts := _NUMBERED.fullmatch(name)):
            by_stem.setdefault(plain(parts[1] + parts[3]), {})[parts[2]] = place
    series: Series = {}
    for role in roles:
        for stem in map(plain, source.values(role.name) or (*role.names, *role.stems)):
            if role.name not in series and len(by_stem.get(stem, ())) > 1:
                series[role.name] = by_stem.pop(stem)
    return series


def _batches(grid: Grid, shared: list[int], series: Series, add_labels: bool) -> Iterator[pl.DataFrame]:
    labels = list({label: None for columns in series.values() for label in columns})
    for batch in grid.batches():
        is_flawed, nothing = (
            batch["flaw"].is_not_null(),
            pl.repeat(None, batch.height, dtype=pl.String, eager=True),
        )
        for label in labels:
            own = [batch[str(columns[label])] if label in columns else nothing for columns in series.values()]
            cells = [*(batch[str(place)] for place in shared), *own, *[nothing.fill_null(label)] * add_labels]
            rows = pl.DataFrame({str(place): column for place, column in enumerate(cells)})
            has_bid = pl.any_horizontal(read_cells(column, _ANY_VALUE).text.is_not_null() for column in own)
            # A row that could not be split into cells is rejected once, not once for each bidder.
            is_wanted = pl.when(is_flawed).then(label == labels[0]).otherwise(has_bid)
            if (rows := rows.hstack(batch["line", "flaw"]).filter(is_wanted)).height:
                yield rows
