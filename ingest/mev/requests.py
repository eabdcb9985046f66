"""What each day needs of each source, and how much of that the workspace has."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date

from pydantic import SecretStr

from ingest.mev.outcomes import Feed, FetchOutcome, NotPublished, Shortfall
from warehouse.files import is_intact
from warehouse.manifest import Receipt
from warehouse.settings.update import UpdateSettings
from warehouse.tables.mev import archive_edition
from warehouse.workspace import Workspace


@dataclass(frozen=True)
class FetchRequest:
    """What a source gives for a day is taken in as a file called `name`, and replaces its own `edition`."""

    day: date
    feed: Feed
    source: str
    url: SecretStr
    name: str
    edition: str

    def outcome(self, rows: int, fault: Exception | None = None) -> FetchOutcome:
        complete = FetchOutcome(self.day, self.feed, self.source, "complete", rows)
        if fault is None:
            return (
                complete if rows else replace(complete, outcome="empty", reason="it has nothing for this day")
            )
        short = replace(complete, reason=" ".join(str(fault).split()))
        if isinstance(fault, NotPublished):
            return replace(short, outcome="not_published")
        if isinstance(fault, Shortfall):
            return replace(short, outcome="partial" if rows else "empty", cause=fault.cause)
        return replace(short, outcome="partial" if rows else "failed")


def requests_for(day: date, settings: UpdateSettings) -> list[FetchRequest]:
    def of_records(feed: Feed, source: str, url: SecretStr, suffix: str = "") -> FetchRequest:
        stem = f"{day}_{feed}_{source}{suffix}"
        return FetchRequest(day, feed, source, url, f"{stem}.jsonl", stem)

    if settings.bids == "relay_api":
        sample = f"_1_in_{settings.slot_step}"
        bids = [of_records("bids", relay, url, sample) for relay, url in settings.relays.items()]
    else:
        name = f"{day}_{settings.bids.removeprefix('archive_')}.csv.zip"
        edition = archive_edition(day, is_top=settings.bids == "archive_top")
        bids = [FetchRequest(day, "archive", "relayscan", settings.archive_url, name, edition)]
    deliveries = [of_records("deliveries", relay, url) for relay, url in settings.relays.items()]
    profits = [of_records("profits", "archive_node", node)] if (node := settings.archive_rpc_url) else []
    return [*bids, *deliveries, of_records("headers", "node", settings.rpc_url), *profits]


def rows_of(receipt: Receipt) -> int:
    return sum(file.rows for file in receipt.files)


class StoredOutcomes:
    """The outcomes of earlier fetches, checked against the inputs that are still there."""

    def __init__(self, workspace: Workspace, outcomes: Iterable[FetchOutcome]) -> None:
        self._home = workspace.home
        self._outcomes = {(outcome.day, outcome.feed, outcome.source): outcome for outcome in outcomes}
        self._receipts = {receipt.edition: receipt for receipt in workspace.manifest().inputs.values()}

    def of(self, request: FetchRequest) -> FetchOutcome | None:
        """None if the source was never asked, or if what it gave has since been removed or damaged."""
        stored = self._outcomes.get((request.day, request.feed, request.source))
        if request.feed == "archive" and (receipt := self._archive(request)):
            return request.outcome(rows_of(receipt))
        if stored and stored.row_count and (request.feed == "archive" or not self._intact(request.edition)):
            return None
        return stored

    def _archive(self, request: FetchRequest) -> Receipt | None:
        """An archive counts however it came in, but the top bids are no stand-in for all of them.

        Older workspaces hold top bids under the edition of all bids, so the file's name decides.
        """
        receipt = self._intact(archive_edition(request.day)) or self._intact(request.edition)
        return receipt if receipt and ("_top" in request.name or "_top" not in receipt.name) else None

    def _intact(self, edition: str) -> Receipt | None:
        receipt = self._receipts.get(edition)
        return receipt if receipt and all(is_intact(self._home, file) for file in receipt.files) else None
