"""One name spelled in several ways, which would silently make two bidders of one."""

from collections.abc import Iterator

import polars as pl

from ingest.source import Source
from ingest.table.cells import WAYS
from ingest.table.names import SpellingKey

_SCHEMA = {"name": pl.String, "line": pl.Int64, "count": pl.Int64}
_IS_KNOWN = pl.col("line") == 0


class Spellings:
    """Follows a column of identifiers for those that have one `spelling_key`, within it or beside `known` ones."""

    def __init__(self, source: Source, heading: str, key: SpellingKey, known: pl.Series | None) -> None:
        self._source, self._heading, self._key = source, heading, key
        names = pl.DataFrame({"name": known if known is not None else []}, {"name": pl.String}).drop_nulls()
        self._seen = [names.with_columns(line=0, count=0).cast(pl.Schema(_SCHEMA))]

    def see(self, names: pl.Series, lines: pl.Series) -> None:
        rows = pl.DataFrame({"name": names, "line": lines}).drop_nulls()
        self._seen.append(rows.group_by("name").agg(pl.min("line"), count=pl.len().cast(pl.Int64)))
        if sum(map(len, self._seen)) > 2 * len(self._seen[0]) + 1_000_000:
            self._seen = [self._totals()]

    def usual(self) -> dict[str, str]:
        """For each other spelling, the one that the market already has, or else the commonest."""
        rivals = list(self._rivals())
        usual = {
            name: names[0]
            for names, lines in rivals
            for name, line in zip(names[1:], lines[1:], strict=True)
            if line
        }
        if usual:
            name, same = next(iter(usual.items()))
            self._source.note(
                f'Spellings merged under {self._heading}: {len(usual):,}, as "{name}" into "{same}".'
            )
        return usual

    def check(self) -> None:
        """Ask about the first name that has two spellings."""
        for names, lines in self._rivals():
            first, last = (
                f'"{names[n]}" ({f"line {lines[n]}" if lines[n] else "already in the market"})'
                for n in (0, -1)
            )
            cause = f'{self._source.name}: {first} and {last} under "{self._heading}" may be one name or two.'
            raise self._source.question(cause, *({"names": way} for way in WAYS["names"]))

    def _totals(self) -> pl.DataFrame:
        return pl.concat(self._seen).group_by("name").agg(pl.min("line"), pl.sum("count"))

    def _rivals(self) -> Iterator[tuple[list[str], list[int]]]:
        """The spellings of each name that gains a new one, and the line on which each is first met."""
        seen = self._totals()
        seen = (
            seen.with_columns(key=self._key(seen["name"]))
            .drop_nulls("key")
            .filter(pl.col("key").is_duplicated())
        )
        groups = (
            seen.sort(~_IS_KNOWN, -pl.col("count"), "name")
            .group_by("key", maintain_order=True)
            .agg("name", "line")
        )
        return groups.filter(pl.col("line").list.max() > 0).drop("key").iter_rows()
