"""One name spelled in several ways, which would silently make two bidders of one."""

import polars as pl

from ingest.source import Source
from ingest.table.cells import WAYS, read_cells
from ingest.table.column_profile import Column
from ingest.table.grid import Conventions, Grid

_NAME = pl.col("name")
_IS_WORDY = _NAME.str.contains(r"\pL") & ~_NAME.str.contains("^0[xX][0-9a-fA-F]+$")
_FOLDED = _NAME.str.normalize("NFKD").str.to_lowercase().str.replace_all(r"[\x{300}-\x{36F}\s]|\.$", "")


class Spellings:
    """Follows a column of identifiers for those that differ only in case, accents, spaces or a final point."""

    def __init__(self, source: Source, conventions: Conventions, grid: Grid, column: Column) -> None:
        place, kind = column
        self._source, self._heading = source, grid.names[place].strip()
        self._way = source.option("names") or ("merged" if kind.merges else conventions.names)
        self._seen: list[pl.DataFrame] = []
        self._usual: dict[str, str] = {}
        if self._way == "merged":
            for batch in grid.batches():
                self._note(read_cells(batch[str(place)], kind).values(), batch["line"])
            self._usual = {name: names[0] for names, _ in self._rivals() for name in names[1:]}

    def follow(self, names: pl.Series, lines: pl.Series) -> pl.Series:
        """The names to keep: as they are, or in their commonest spelling if they are to be merged."""
        if not self._way:
            self._note(names, lines)
        return names.replace(self._usual) if self._usual else names

    def check(self) -> None:
        """Once the column has been followed to its end."""
        if not self._way and (rivals := self._rivals()):
            names, lines = rivals[0]
            raise self._source.question(
                f'{self._source.name}: "{names[0]}" (line {lines[0]}) and "{names[1]}" (line {lines[1]}) under '
                f'"{self._heading}" may be one name or two.',
                *({"names": way} for way in WAYS["names"]),
            )

    def _note(self, names: pl.Series, lines: pl.Series) -> None:
        rows = pl.DataFrame({"name": names, "line": lines}).filter(_IS_WORDY)
        self._seen.append(_totals([rows.with_columns(count=pl.lit(1, pl.Int64))]))
        if sum(map(len, self._seen)) > 2 * len(self._seen[0]):
            self._seen = [_totals(self._seen)]

    def _rivals(self) -> list[tuple[list[str], list[int]]]:
        """Each name's spellings, commonest first, and the line on which each is first met."""
        if not self._seen:
            return []
        seen = _totals(self._seen).filter(_FOLDED.is_duplicated()).sort(-pl.col("count"), "name")
        return seen.group_by(folded=_FOLDED, maintain_order=True).agg("name", "line").drop("folded").rows()


def _totals(parts: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(parts).group_by("name").agg(pl.col("line").min(), pl.col("count").sum())
