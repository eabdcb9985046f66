"""What came of asking each source for a day. Only the latest outcome is kept, and nothing of its timing."""

import hashlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from datetime import date
from typing import Literal

import polars as pl

from ingest.intake import store
from ingest.kinds import MEV
from ingest.source import Edition, Kept
from warehouse.errors import Refused
from warehouse.files import is_intact
from warehouse.manifest import Fragment, Origin
from warehouse.tables.mev import FETCHES
from warehouse.workspace import Workspace

Feed = Literal["archive", "bids", "deliveries", "headers"]


class NotPublished(Refused):
    """The source does not have the day yet."""


@dataclass(frozen=True, order=True)
class Outcome:
    day: date
    feed: Feed
    source: str
    outcome: Literal["complete", "partial", "empty", "failed", "not_published"]
    row_count: int = 0
    reason: str | None = None


def outcome_files(workspace: Workspace) -> dict[date, Fragment]:
    """The file of each day that has been asked for."""
    files = (file for receipt in workspace.manifest().inputs.values() for file in receipt.files)
    return {date.fromisoformat(file.partition): file for file in files if file.table == FETCHES.name}


def read_outcomes(workspace: Workspace, files: Iterable[Fragment]) -> list[Outcome]:
    paths = [workspace.home / file.path for file in files if is_intact(workspace.home, file)]
    if not paths:
        return []
    rows = pl.scan_parquet(paths, glob=False).select(field.name for field in fields(Outcome)).collect()
    return [Outcome(*row) for row in rows.iter_rows()]


def store_outcomes(workspace: Workspace, day: date, outcomes: list[Outcome]) -> None:
    rows = pl.DataFrame([asdict(outcome) for outcome in outcomes]).with_row_index("line", 1)
    sha256 = hashlib.sha256(rows.write_csv().encode()).hexdigest()
    origin = Origin(kind="mev-fetches", market=MEV, name=f"{day}_outcomes", layout="outcomes", sha256=sha256)
    store(workspace, origin, [Edition(f"outcomes:{day}"), Kept(FETCHES, rows)])
