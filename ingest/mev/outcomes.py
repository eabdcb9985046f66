"""What came of asking each source for a day. Only the latest outcome is kept, and nothing of its timing."""

import hashlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass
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

Feed = Literal["archive", "bids", "deliveries", "headers", "profits"]
Cause = Literal["truncated", "expired", "idle"]


class NotPublished(Refused):
    """The source does not have the day yet."""


class Shortfall(Refused):
    """A relay answered, and for a known `cause` had less than the whole day to give."""

    def __init__(self, cause: Cause, reason: str) -> None:
        super().__init__(reason)
        self.cause = cause


@dataclass(frozen=True, order=True)
class FetchOutcome:
    day: date
    feed: Feed
    source: str
    outcome: Literal["complete", "partial", "empty", "failed", "not_published"]
    row_count: int = 0
    reason: str | None = None
    cause: Cause | None = None

    @property
    def is_final(self) -> bool:
        """Whether asking again would bring no more."""
        return self.outcome == "complete" or self.cause == "truncated"


def outcome_files(workspace: Workspace) -> dict[date, Fragment]:
    """The file of each day that has been asked for."""
    files = (file for receipt in workspace.manifest().inputs.values() for file in receipt.files)
    return {date.fromisoformat(file.partition): file for file in files if file.table == FETCHES.name}


def read_outcomes(workspace: Workspace, files: Iterable[Fragment]) -> list[FetchOutcome]:
    """Each file is read by itself, since older ones lack the later columns."""
    paths = [workspace.home / file.path for file in files if is_intact(workspace.home, file)]
    rows = (
        row for path in paths for row in pl.read_parquet(path, glob=False).drop("input_id", "line").to_dicts()
    )
    return [FetchOutcome(**row) for row in rows]


def store_outcomes(workspace: Workspace, day: date, outcomes: list[FetchOutcome]) -> None:
    rows = pl.DataFrame([asdict(outcome) for outcome in outcomes]).with_row_index("line", 1)
    sha256 = hashlib.sha256(rows.write_csv().encode()).hexdigest()
    origin = Origin(kind="mev-fetches", market=MEV, name=f"{day}_outcomes", layout="outcomes", sha256=sha256)
    store(workspace, origin, [Edition(f"outcomes:{day}"), Kept(FETCHES, rows)])
