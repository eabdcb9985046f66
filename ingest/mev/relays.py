"""The relays' Data API."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import httpx

from ingest.http.client import Client
from ingest.http.errors import HttpError, host_of
from ingest.mev.outcomes import Shortfall

PAGE_LIMIT = 100
"""The most that every known relay allows. One that allows less says so, and is asked for less."""
SUSPECT_BID_COUNT = 500
FAILURES_IN_A_ROW = 3
UNLIKELY = 1e-6

Record = dict[str, Any]


def delivered_payloads(client: Client, url: str, slots: range) -> Iterator[Record]:
    """Pages down from the last slot. The cursor is inclusive, and a short page is not the end.

    Each page starts at the lowest slot of the one before, whose rows may have been split between the two.
    """
    cursor, limit = slots[-1], PAGE_LIMIT
    found: list[Record] = []
    try:
        while cursor >= slots.start:
            try:
                page = _traces(client, url, "proposer_payload_delivered", cursor=cursor, limit=limit)
            except HttpError as error:
                if error.status != httpx.codes.BAD_REQUEST or "limit" not in error.body.lower() or limit == 1:
                    raise
                limit //= 2
                continue
            if not page:
                break
            found += [row for row in page if _slot(row) is None or _slot(row) in slots]
            lowest = min((slot for row in page if (slot := _slot(row)) is not None), default=None)
            if lowest is None or lowest > cursor:
                raise HttpError(f"{host_of(url)} does not page by slot", is_transient=False)
            cursor = min(lowest, cursor - 1)
    except HttpError:
        yield from _distinct(found)
        raise
    yield from _distinct(found)
    if cursor < slots.start and not found:
        raise Shortfall("idle", "it has older records, and delivered nothing on this day")
    # If the pages ran out within the day, could all its deliveries have come that late by chance?
    later_share, delivered = (slots[-1] - cursor) / len(slots), len(set(map(_slot, found)))
    if cursor >= slots.start and later_share**delivered < UNLIKELY:
        raise Shortfall("expired", f"its records go back only to slot {cursor + 1}")


def bids_received(client: Client, url: str, slots: Iterable[int]) -> Iterator[Record]:
    """One request per slot, with no `limit`, which would truncate it. Raises last, if any slot fell short."""
    failure, failed_in_a_row, cut_short = None, 0, 0
    for slot in slots:
        try:
            bids = _traces(client, url, "builder_blocks_received", slot=slot)
        except HttpError as error:
            failure, failed_in_a_row = error, failed_in_a_row + 1
            if failed_in_a_row == FAILURES_IN_A_ROW:
                break
            continue
        failed_in_a_row = 0
        cut_short += len(bids) == SUSPECT_BID_COUNT
        yield from _distinct(bids)
    if failure:
        raise failure
    if cut_short:
        gave = f"{host_of(url)} gave exactly {SUSPECT_BID_COUNT} bids"
        raise Shortfall(
            "truncated", f"in {cut_short} of the slots {gave}, where it may cut its replies short"
        )


def _traces(client: Client, url: str, route: str, **params: int) -> list[Record]:
    base = httpx.URL(url)
    # A user without a password is the relay's public key, and no login.
    userinfo = base.userinfo if base.password else b""
    address = base.copy_with(
        userinfo=userinfo, path=f"{base.path.rstrip('/')}/relay/v1/data/bidtraces/{route}"
    )
    reply = client.json(str(address), params=params)
    rows = [] if reply is None else reply
    if not (isinstance(rows, list) and all(isinstance(row, dict) for row in rows)):
        raise HttpError(f"{host_of(url)} gave a reply that is not a list of bid traces", is_transient=False)
    return rows


def _slot(row: Record) -> int | None:
    text = str(row.get("slot"))
    return int(text) if text.isdecimal() and len(text) < 20 else None


def _distinct(rows: list[Record]) -> list[Record]:
    """In an order that does not depend on how the relay sorted or paged them."""
    by_content = {(_slot(row) or 0, json.dumps(row, sort_keys=True)): row for row in rows}
    return [by_content[key] for key in sorted(by_content)]
