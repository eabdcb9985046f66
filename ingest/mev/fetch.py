"""Asking sources side by side, and taking what they give through the same layouts and intake as `add`."""

import json
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain
from pathlib import Path

import httpx
from tqdm import tqdm

from ingest.http.client import Client, Policy
from ingest.http.download import downloaded
from ingest.http.errors import HttpError
from ingest.intake import store
from ingest.kinds import MEV
from ingest.mev import bids, blocks, node, relays
from ingest.mev.asks import Ask, rows_of
from ingest.mev.outcomes import Feed, NotPublished, Outcome
from ingest.mev.slots import slots_of
from ingest.source import Edition, Source
from warehouse.errors import Refused
from warehouse.files import sha256_of
from warehouse.manifest import Origin
from warehouse.settings.update import UpdateSettings
from warehouse.workspace import Workspace

_READERS = {
    "archive": ("mev-bids", bids.ARCHIVE),
    "bids": ("mev-bids", bids.RELAY_REPLIES),
    "deliveries": ("mev-blocks", blocks.DELIVERED_PAYLOADS),
    "headers": ("mev-blocks", blocks.RPC_BLOCKS),
}


def fetch(workspace: Workspace, earlier: dict[Ask, Outcome | None], folder: Path) -> list[Outcome]:
    """The outcome of each ask. One that falls short never replaces an earlier one that brought more."""
    settings, spool = workspace.settings.update, folder / "replies"
    shutil.rmtree(spool, ignore_errors=True)
    spool.mkdir()
    policy = Policy(settings.request_interval_s, settings.attempts, settings.backoff_s, settings.timeout_s)
    with (
        ThreadPoolExecutor(len(earlier)) as threads,  # left last: closing the clients is what stops them
        Client(policy) as client,
        Client(replace(policy, interval_s=settings.rpc_interval_s)) as rpc,
    ):
        spooling = {
            ask: threads.submit(_spool, rpc if ask.feed == "headers" else client, ask, settings, spool)
            for ask in earlier
            if ask.feed != "archive"
        }
        outcomes = [_archive(workspace, client, ask, folder) for ask in earlier if ask.feed == "archive"]
        spooled = {ask: future.result() for ask, future in spooling.items()}

    def keep(*feeds: Feed) -> list[Outcome]:
        return [
            _keep(workspace, ask, spool, spooled[ask], earlier[ask]) for ask in spooled if ask.feed in feeds
        ]

    outcomes += keep("bids")
    with workspace.writing():  # these are quick to read, and so share one rebuild of the catalog
        outcomes += keep("deliveries", "headers")
    shutil.rmtree(spool)
    return outcomes


def _archive(workspace: Workspace, client: Client, ask: Ask, folder: Path) -> Outcome:
    base = httpx.URL(ask.url.get_secret_value())
    url = base.copy_with(path=f"{base.path.rstrip('/')}/{ask.day:%Y-%m}/{ask.name}")
    try:
        with downloaded(client, str(url), folder / ask.name) as path:
            return ask.came_to(_take_in(workspace, ask, path))
    except Refused as fault:
        if isinstance(fault, HttpError) and fault.status == httpx.codes.NOT_FOUND:
            return ask.came_to(0, NotPublished(f"the archive has no {ask.name}"))
        return ask.came_to(0, fault)


def _spool(client: Client, ask: Ask, settings: UpdateSettings, folder: Path) -> Outcome:
    rows = 0
    with (folder / ask.name).open("w", encoding="utf-8", newline="\n") as file:
        try:
            for record in _records(client, ask, settings):
                file.write(json.dumps(record, sort_keys=True) + "\n")
                rows += 1
        except Refused as fault:
            return ask.came_to(rows, fault)
    return ask.came_to(rows)


def _records(client: Client, ask: Ask, settings: UpdateSettings) -> Iterator[relays.Record]:
    url, slots = ask.url.get_secret_value(), slots_of(ask.day)
    if ask.feed == "headers":
        return node.finalized_headers(client, url, slots)
    if ask.feed == "deliveries":
        traces = relays.delivered_payloads(client, url, slots)
    else:
        sample = tqdm(slots[:: settings.slot_step], desc=ask.name, unit="slot", leave=False, disable=None)
        traces = relays.bids_received(client, url, sample)
    return (trace | {"relay": ask.source} for trace in traces)


def _keep(workspace: Workspace, ask: Ask, folder: Path, outcome: Outcome, earlier: Outcome | None) -> Outcome:
    if earlier and earlier.row_count > outcome.row_count:
        return earlier
    try:
        if outcome.row_count:
            _take_in(workspace, ask, folder / ask.name)
    except Refused as fault:
        return earlier if earlier and earlier.row_count else ask.came_to(0, fault)
    return outcome


def _take_in(workspace: Workspace, ask: Ask, path: Path) -> int:
    kind, layout = _READERS[ask.feed]
    source = Source(path, MEV, settings=workspace.settings)
    if not layout.recognises(source):
        raise Refused(f'{ask.name} is not in the layout "{layout.name}", so its source may have changed.')
    origin = Origin(kind=kind, market=MEV, name=ask.name, layout=layout.name, sha256=sha256_of(path))
    receipt, _ = store(workspace, origin, chain([Edition(ask.edition)], layout.read(source)))
    if receipt.edition != ask.edition:
        raise Refused(f"{ask.name} holds another day's file ({receipt.edition}).")
    return rows_of(receipt)
