"""What every file format is reduced to: column names over batches of cells."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import polars as pl

BATCH_ROWS = 100_000
HEADER_ROWS = 50  # a header is looked for this far down


@dataclass(frozen=True)
class Conventions:
    """What a fixed layout knows about its files. Anything left out is found from the file."""

    member: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None  # "point" or "comma"
    dates: str | None = None  # "day-first" or "month-first"


@dataclass(frozen=True)
class Grid:
    """One way to see a file as a table. The roles of a KIND choose among the ways.

    A batch names its columns by position ("0", "1", ...) and adds `line`, and `flaw`: why the row could not
    be split into cells, else null. A column is text unless the format itself stores numbers.
    """

    names: list[str]
    batches: Callable[[], Iterator[pl.DataFrame]]
    separator: str = ","
    sheet: str | None = None
    decimal: str | None = None  # the format's own mark, for when the cells do not tell


def numbered(cells: pl.DataFrame, first_line: int) -> pl.DataFrame:
    """A batch of sound rows that stand on consecutive lines."""
    return cells.select(
        *(pl.nth(index).alias(str(index)) for index in range(cells.width)),
        line=pl.int_range(first_line, first_line + cells.height, dtype=pl.Int64),
        flaw=pl.lit(None, pl.String),
    )


def from_rows(rows: list[tuple[str | int | None, ...]], width: int) -> pl.DataFrame:
    """A batch from tuples of `width` texts, a line and a flaw."""
    cells = {str(index): pl.String() for index in range(width)}
    return pl.DataFrame(rows, pl.Schema(cells | {"line": pl.Int64(), "flaw": pl.String()}), orient="row")
