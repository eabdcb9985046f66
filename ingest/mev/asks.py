"""What each day needs of each source, and how much of that the workspace has."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date

from pydantic import SecretStr

from ingest.mev.archive import edition_of
from ingest.mev.outcomes import Feed, NotPublished, Outcome
from ingest.mev.relays import CUT_SHORT
from warehouse.files import is_intact
from warehouse.manifest import Receipt
from warehouse.settings.update import UpdateSettings
from warehouse.workspace import Workspace


@dataclass(frozen=True)
class Ask:
    """What a source gives for a day is taken in as a file called `name`, and replaces its own `edition`."""

    day: date
    feed: Feed
    source: str
    url: SecretStr
    name: str
    edition: str

    def came_to(self, rows: int, fault: Exception | None = None) -> Outcome:
        outcome = Outcome(self.day, self.feed, self.source, "complete", rows)
        if isinstance(fault, NotPublished):
            return replace(outcome, outcome="not_published", reason=str(fault))
        if fault:
            return replace(
                outcome, outcome="partial" if rows else "failed", reason=" ".join(str(fault).split())
            )
        return outcome if rows else replace(outcome, outcome="empty", reason="it has nothing for this day")


def asks_of(day: date, settings: UpdateSettings) -> list[Ask]:
    def in_records(feed: Feed, source: str, url: SecretStr, suffix: str = "") -> Ask:
        stem = f"{day}_{feed}_{source}{suffix}"
        return Ask(day, feed, source, url, f"{stem}.jsonl", stem)

    if settings.bids == "relay_api":
        sample = f"_1_in_{settings.slot_step}"
        bids = [in_records("bids", relay, url, sample) for relay, url in settings.relays.items()]
    else:
        name = f"{day}_{settings.bids.removeprefix('archive_')}.csv.zip"
        bids = [Ask(day, "archive", "relayscan", settings.archive_url, name, edition_of(day))]
    deliveries = [in_records("deliveries", relay, url) for relay, url in settings.relays.items()]
    return [*bids, *deliveries, in_records("headers", "node", settings.rpc_url)]


def rows_of(receipt: Receipt) -> int:
    return sum(file.rows for file in receipt.files)


def is_final(outcome: Outcome | None) -> bool:
    """A relay that cuts its replies short would do so again."""
    return outcome is not None and (outcome.outcome == "complete" or CUT_SHORT in (outcome.reason or ""))


class Holdings:
    """Stored outcomes, checked against the inputs that are still there."""

    def __init__(self, workspace: Workspace, outcomes: Iterable[Outcome]) -> None:
        self._home = workspace.home
        self._outcomes = {(outcome.day, outcome.feed, outcome.source): outcome for outcome in outcomes}
        self._receipts = {receipt.edition: receipt for receipt in workspace.manifest().inputs.values()}

    def outcome(self, ask: Ask) -> Outcome | None:
        """None if the source was never asked, or if what it gave has since been removed or damaged."""
        stored, receipt = self._outcomes.get((ask.day, ask.feed, ask.source)), self._receipts.get(ask.edition)
        if receipt and not all(is_intact(self._home, file) for file in receipt.files):
            receipt = None
        # An archive counts however it came in, but the top bids are no stand-in for all of them.
        if ask.feed == "archive" and receipt and ("_top" in ask.name or "_top" not in receipt.name):
            return ask.came_to(rows_of(receipt))
        if stored and stored.row_count and (receipt is None or ask.feed == "archive"):
            return None
        return stored
