"""A second look at a table's columns that took no role, to find the one that would answer a question."""

from collections.abc import Sequence

import polars as pl

from ingest.source import Source
from ingest.table.cells import trimmed
from ingest.table.header import UNSTATED, locate
from ingest.table.roles import Role, ignored_places


def unread_cells(
    source: Source, roles: Sequence[Role], wide: str, lines: pl.Series, also: Sequence[str] = ()
) -> pl.DataFrame:
    """The text on these lines, in their order, of each column without a role and of the roles in `also`."""
    grid, places = locate(source, roles, UNSTATED, wide)
    taken = ignored_places(source, grid.names)
    taken = taken.union(*(each for role, each in places.items() if role not in also))
    named = {
        name.strip(): str(place)
        for place, name in enumerate(grid.names)
        if place not in taken and name.strip()
    }
    if not named:
        return pl.DataFrame()
    batches = (batch.filter(pl.col("line").is_in(lines.implode())) for batch in grid.batches())
    cells = pl.concat(
        batch.select("line", *(trimmed(batch[place]) for place in named.values())) for batch in batches
    )
    in_order = lines.to_frame("line").join(cells.unique("line"), on="line", how="left", maintain_order="left")
    return pl.DataFrame({name: in_order[place] for name, place in named.items()})
