"""How a table is declared."""

import zlib
from dataclasses import dataclass
from typing import Literal, NamedTuple


class Column(NamedTuple):
    name: str
    type: str  # as DuckDB spells it
    comment: str


@dataclass(frozen=True)
class Table:
    """Parquet files in `<name>/<by>=<value>/`. Each file also holds the `by` column itself.

    Only dbt marts have a `grain`: the columns that identify a row, by which its files are sorted.
    """

    name: str
    comment: str
    columns: tuple[Column, ...]
    by: Literal["day", "market"] = "market"
    grain: tuple[str, ...] = ()

    @property
    def short_name(self) -> str:
        return self.name.partition(".")[2]

    @property
    def model(self) -> str:
        """The name under which dbt and the gates know it: `raw.labels`, but `mev__blocks` for a mart."""
        return self.name.replace(".", "__") if self.grain else self.name

    @property
    def types(self) -> dict[str, str]:
        return {column.name: column.type for column in self.columns}

    @property
    def shape(self) -> str:
        """A checksum of the columns' names and types."""
        return f"{zlib.crc32(str(self.types).encode()):08x}"

    @property
    def typed_columns(self) -> str:
        """A select list that takes each column by name and gives it its declared type."""
        return ", ".join(f'"{c.name}"::{c.type} as "{c.name}"' for c in self.columns)

    @property
    def no_rows(self) -> str:
        """A query with this table's columns and no rows."""
        nulls = ", ".join(f'null::{c.type} as "{c.name}"' for c in self.columns)
        return f"select {nulls} where false"


@dataclass(frozen=True)
class View:
    """A query over other tables. Its columns inherit comments by name from the tables it is `like`."""

    name: str
    comment: str
    query: str
    like: tuple[str, ...]
    comments: tuple[tuple[str, str], ...] = ()


DAY = Column("day", "DATE", "UTC day on which the slot starts.")
MARKET = Column("market", "VARCHAR", "The market's name.")


def raw_table(name: str, comment: str, *columns: Column, by: Column = MARKET) -> Table:
    """A table of rows as they were read, each traceable to its file and line."""
    origin = (
        Column("input_id", "VARCHAR", "The input that brought the row; see quality.inputs."),
        Column("line", "BIGINT", "The row's line or record number in that input, from 1."),
    )
    return Table(f"raw.{name}", comment, (by, *columns, *origin), by="day" if by is DAY else "market")


def audit_table(name: str, comment: str, *columns: Column) -> Table:
    """A table of detail rows that audits write."""
    period = (
        Column("period_start", "DATE", "First day of the period audited; null for undated data."),
        Column("period_end", "DATE", "Last day of the period audited, inclusive."),
    )
    return Table(f"audits.{name}", comment, (MARKET, *period, *columns))
