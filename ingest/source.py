"""What a reader is given, and what it gives back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from warehouse.settings import Settings
from warehouse.table import Table

if TYPE_CHECKING:
    import polars as pl
    import pyarrow as pa


@dataclass(frozen=True)
class Source:
    """A file to take in, with the columns that the user named for its roles."""

    path: Path
    market: str
    roles: Mapping[str, str] = field(default_factory=dict)
    settings: Settings = field(default_factory=Settings)


@dataclass(frozen=True)
class Kept:
    """Rows for a raw table, with `line`, and with `day` if the table is partitioned by it.

    Columns are matched by name and those left out are null. The intake adds `market` and `input_id`.
    """

    table: Table
    rows: "pl.DataFrame | pa.Table"


@dataclass(frozen=True)
class Rejected:
    """Bad rows: `line`, `reason`, `text` (the row as it was read) and, where it can be told, `day`."""

    rows: "pl.DataFrame"


@dataclass(frozen=True)
class Edition:
    """Says that this file is a source's copy of one day or month. A newer copy replaces the older."""

    name: str


Batch = Kept | Rejected | Edition


@dataclass(frozen=True)
class Layout:
    """One format of a KIND. Every row read comes out as kept or rejected; a bad file raises `Refused`.

    The first layout that recognises a file reads it, so a KIND lists its catch-all table last.
    """

    name: str
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Iterable[Batch]]
