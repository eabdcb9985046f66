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
from ingest.mev.outcomes import FetchOutcome, NotPublished
from ingest.mev.requests import FetchRequest, rows_of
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
    "profits": ("mev-blocks", blocks.COINBASE_GAINS),
}
_OF_NODES = {"headers": node.finalized_headers, "profits": node.coinbase_gains}


def fetch(
    workspace: Workspace, earlier: dict[FetchRequest, FetchOutcome | None], folder: Path
) -> list[FetchOutcome]:
    """The outcome of each request. One that falls short never replaces an earlier one that brought more."""
    settings, spool = workspace.settings.update, folder / "replies"
    shutil.rmtree(spool, ignore_errors=True)
    spool.mkdir()
    policy = Policy(settings.request_interval_s, settings.attempts, settings.backoff_s, settings.timeout_s)
    with (
        ThreadPoolExecutor(len(earlier)) as threads,  # It is left last, since closing the clients stops it.
        Client(policy) as client,
        Client(replace(policy, interval_s=settings.rpc_interval_s)) as rpc,
    ):
        spooling = {
            request: threads.submit(
                _spool, rpc if request.feed in _OF_NODES else client, request, settings, spool
            )
            for request in earlier
            if request.feed != "archive"
        }
        outcomes = [
            _archive(workspace, client, request, folder) for request in earlier if request.feed == "archive"
        ]
        spooled = {request: future.result() for request, future in spooling.items()}

    def keep(*feeds: str) -> list[FetchOutcome]:
        return [
            _keep(workspace, request, spool, spooled[request], earlier[request])
            for request in spooled
            if request.feed in feeds
        ]

    outcomes += keep("bids")
    with workspace.writing():  # These are quick to read, and so share one rebuild of the catalog.
        outcomes += keep("deliveries", *_OF_NODES)
    shutil.rmtree(spool)
    return outcomes


def _archive(workspace: Workspace, client: Client, request: FetchRequest, folder: Path) -> FetchOutcome:
    base = httpx.URL(request.url.get_secret_value())
    url = base.copy_with(path=f"{base.path.rstrip('/')}/{request.day:%Y-%m}/{request.name}")
    try:
        with downloaded(client, str(url), folder / request.name) as path:
            return request.outcome(_take_in(workspace, request, path))
    except Refused as fault:
        if isinstance(fault, HttpError) and fault.status == httpx.codes.NOT_FOUND:
            return request.outcome(0, NotPublished(f"the archive has no {request.name}"))
        return request.outcome(0, fault)


def _spool(client: Client, request: FetchRequest, settings: UpdateSettings, folder: Path) -> FetchOutcome:
    rows = 0
    with (folder / request.name).open("w", encoding="utf-8", newline="\n") as file:
        try:
            for record in _records(client, request, settings):
                file.write(json.dumps(record, sort_keys=True) + "\n")
                rows += 1
        except Refused as fault:
            return request.outcome(rows, fault)
    return request.outcome(rows)


def _records(client: Client, request: FetchRequest, settings: UpdateSettings) -> Iterator[relays.Record]:
    url, slots = request.url.get_secret_value(), slots_of(request.day)
    if request.feed in _OF_NODES:
        return _OF_NODES[request.feed](client, url, slots)
    if request.feed == "deliveries":
        traces = relays.delivered_payloads(client, url, slots)
    else:
        sample = tqdm(slots[:: settings.slot_step], desc=request.name, unit="slot", leave=False, disable=None)
        traces = relays.bids_received(client, url, sample)
    return (trace | {"relay": request.source} for trace in traces)


def _keep(
    workspace: Workspace,
    request: FetchRequest,
    folder: Path,
    outcome: FetchOutcome,
    earlier: FetchOutcome | None,
) -> FetchOutcome:
    if earlier and earlier.row_count > outcome.row_count:
        return earlier
    try:
        if outcome.row_count:
            _take_in(workspace, request, folder / request.name)
    except Refused as fault:
        return earlier if earlier and earlier.row_count else request.outcome(0, fault)
    return outcome


def _take_in(workspace: Workspace, request: FetchRequest, path: Path) -> int:
    kind, layout = _READERS[request.feed]
    source = Source(path, MEV, settings=workspace.settings)
    if not layout.recognises(source):
        raise Refused(f'{request.name} is not in the layout "{layout.name}", so its source may have changed.')
    origin = Origin(kind=kind, market=MEV, name=request.name, layout=layout.name, sha256=sha256_of(path))
    receipt, _ = store(workspace, origin, chain([Edition(request.edition)], layout.read(source)))
    if receipt.edition != request.edition:
        raise Refused(f"{request.name} holds another day's file ({receipt.edition}).")
    return rows_of(receipt)
