"""Fetching months of the Portal da Transparência, slowly."""

import logging
from datetime import date

from httpx import codes

from ingest.http.client import Client, Policy
from ingest.http.download import downloaded
from ingest.http.errors import HttpError
from ingest.intake import take_in
from ingest.kinds import KINDS
from ingest.procurement.portal import edition_of
from warehouse.errors import Refused
from warehouse.workspace import Workspace

log = logging.getLogger("bidaudit")

FIRST_MONTH, LAST_MONTH = date(2013, 1, 1), date(2024, 4, 1)
"""The series is closed."""

_BLOCKED = (codes.METHOD_NOT_ALLOWED, codes.TOO_MANY_REQUESTS)


def fetch_portal(
    workspace: Workspace, first: date | None = None, last: date | None = None, market: str | None = None
) -> dict[date, str]:
    """Take in the months of a range that the market lacks. Returns the reason for each that it still lacks."""
    market = KINDS["tenders"].market_named(market)
    held = {receipt.edition for receipt in workspace.manifest().inputs.values() if receipt.market == market}
    months = [month for month in months_between(first, last) if edition_of(month) not in held]
    portal, update = workspace.settings.procurement, workspace.settings.update
    folder = portal.portal_url.get_secret_value().rstrip("/")
    lacking: dict[date, str] = {}
    with Client(Policy(portal.portal_pause_s, update.attempts, update.backoff_s, update.timeout_s)) as client:
        for place, month in enumerate(months):
            name = f"{month:%Y%m}_Licitacoes.zip"
            log.info("Fetching %s (%d of %d)", name, place + 1, len(months))
            try:
                with downloaded(client, f"{folder}/{name}", workspace.home / "downloads" / name) as path:
                    take_in(workspace, "tenders", path, market)
            except Refused as error:
                if isinstance(error, HttpError) and error.status in _BLOCKED:
                    reason = f"{error}, so it wants a rest. Run this again later, or raise portal_pause_s."
                    return lacking | dict.fromkeys(months[place:], reason)
                lacking[month] = str(error)
    return lacking


def months_between(first: date | None, last: date | None) -> list[date]:
    """The months that the Portal has within a range, which is open where an end is None."""
    first, last = first or FIRST_MONTH, last or LAST_MONTH
    every = (
        date(year, month, 1)
        for year in range(FIRST_MONTH.year, LAST_MONTH.year + 1)
        for month in range(1, 13)
    )
    months = [month for month in every if first.replace(day=1) <= month <= min(last, LAST_MONTH)]
    if not months:
        raise Refused(
            f"The Portal has no month from {first:%Y-%m} to {last:%Y-%m}.\n"
            f"Choose a range within {FIRST_MONTH:%Y-%m} to {LAST_MONTH:%Y-%m}."
        )
    return months
