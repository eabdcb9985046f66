"""Taking a file in: recognise its layout, write its rows, and commit its receipt."""

import hashlib
import json
import logging
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import asdict

from ingest.kinds import KINDS
from ingest.parts import Parts
from ingest.source import Batch, Edition, Kept, Rejected, Source
from warehouse.errors import Refused
from warehouse.files import is_intact, sha256_of
from warehouse.inputs import commit_input
from warehouse.manifest import Origin, Receipt
from warehouse.tables.quality import REJECTED_ROWS
from warehouse.workers import spread
from warehouse.workspace import Workspace

T = TypeVar("T")
FILES_AT_ONCE = min(os.cpu_count() or 1, 4)
log = logging.getLogger("bidaudit")


class Intake(NamedTuple):
    """An input's receipt. It is not new if the workspace already held the input, read the same way."""

    receipt: Receipt
    is_new: bool


def take_in(
    workspace: Workspace,
    kind: str,
    path: Path,
    market: str | None = None,
    roles: Mapping[str, str] | None = None,
) -> Intake:
    """Read a file as a KIND, and commit it."""
    return _committed(workspace, _read(workspace, kind, market, roles or {}, path))


def take_in_all(
    workspace: Workspace, kind: str, paths: Sequence[Path], market: str | None, roles: Mapping[str, str]
) -> list[Intake | Refused]:
    """Read files on the workers, which hold no lock, then commit them together. A bad file stops no other."""
    read = partial(_or_refusal, partial(_read, workspace, kind, market, roles))
    outcomes = list(spread(workspace.settings, read, [path.absolute() for path in paths], FILES_AT_ONCE))
    if not any(isinstance(outcome, Intake) and outcome.is_new for outcome in outcomes):
        return outcomes
    with workspace.writing():
        commit = partial(_committed, workspace)
        return [_or_refusal(commit, each) if isinstance(each, Intake) else each for each in outcomes]


def store(workspace: Workspace, origin: Origin, batches: Iterable[Batch]) -> Intake:
    """Take in batches that the caller has made."""
    return _committed(workspace, _written(workspace, origin, batches))


def _or_refusal(action: Callable[[T], Intake], subject: T) -> Intake | Refused:
    try:
        return action(subject)
    except Refused as refusal:
        return refusal


def _committed(workspace: Workspace, intake: Intake) -> Intake:
    if intake.is_new:
        commit_input(workspace, intake.receipt)
    return intake


def _read(
    workspace: Workspace, kind: str, market: str | None, roles: Mapping[str, str], path: Path
) -> Intake:
    if kind not in KINDS:
        raise Refused(f'"{kind}" is not a KIND. The KINDs are: {", ".join(KINDS)}.')
    if not path.is_file():
        raise Refused(f"There is no file {path}.")
    log.info("Reading %s", path.name)
    source = Source(path, KINDS[kind].market_named(market), dict(roles), workspace.settings)
    layout = next((layout for layout in KINDS[kind].layouts if layout.recognises(source)), None)
    if layout is None:
        known = ", ".join(layout.name for layout in KINDS[kind].layouts)
        raise Refused(f"{path.name} is in none of the layouts of {kind}: {known}.")
    about = {"name": path.name, "layout": layout.name, "sha256": sha256_of(path)}
    origin = Origin(kind=kind, market=source.market, roles=dict(roles), **about)
    return _written(workspace, origin, layout.read(source))


def _written(workspace: Workspace, origin: Origin, batches: Iterable[Batch]) -> Intake:
    """Write an input's batches to files of their own. The same input again is not even read."""
    input_id = _digest(origin.kind, origin.market, origin.sha256)
    known = workspace.manifest().inputs.get(input_id)
    digest = _digest(input_id, json.dumps(origin.roles, sort_keys=True), _reading_settings(workspace, origin))
    if known and all(file.digest == digest and is_intact(workspace.home, file) for file in known.files):
        return Intake(known, is_new=False)

    workspace.create()
    constants = {"market": origin.market, "input_id": input_id, "kind": origin.kind, "file": origin.name}
    parts = Parts(workspace.home, constants)
    try:
        edition = _write(parts, origin, batches) or input_id
        files = parts.seal(digest)
    except BaseException:
        parts.discard()
        raise
    return Intake(Receipt(**asdict(origin), id=input_id, edition=edition, files=files), is_new=True)


def _write(parts: Parts, origin: Origin, batches: Iterable[Batch]) -> str | None:
    """Returns the edition, if the input names one."""
    edition, kept, first_fault = None, 0, None
    day: date | None = None
    # Rejected rows wait until a kept row has shown how the input is partitioned.
    waiting: list[pa.Table] = []
    for batch in batches:
        if isinstance(batch, Edition):
            edition = batch.name
            continue
        rows = batch.rows if isinstance(batch.rows, pa.Table) else batch.rows.to_arrow()
        if not rows.num_rows:
            continue
        if isinstance(batch, Kept):
            parts.write(batch.table, rows, batch.table.by)
            kept += rows.num_rows
            day = rows["day"][-1].as_py() if batch.table.by == "day" else None
        elif isinstance(batch, Rejected):
            first_fault = first_fault or f"line {rows['line'][0]}: {rows['reason'][0]}"
            waiting.append(rows)
        while kept and waiting:
            _reject(parts, waiting.pop(0), day)
    if not kept:
        raise Refused(
            f"{origin.name} has no usable row. The first fault is on {first_fault}."
            if first_fault
            else f"{origin.name} has no rows."
        )
    return edition


def _reject(parts: Parts, rows: pa.Table, nearby_day: date | None) -> None:
    """A bad row whose own day cannot be told counts against the day of the good rows beside it."""
    days = (
        rows["day"].cast(pa.date32()) if "day" in rows.column_names else pa.nulls(rows.num_rows, pa.date32())
    )
    rows = rows.select([name for name in ("line", "reason", "text") if name in rows.column_names])
    if nearby_day is None:
        parts.write(REJECTED_ROWS, rows, "market")
    else:
        parts.write(REJECTED_ROWS, rows.append_column("day", pc.fill_null(days, nearby_day)), "day")


def _reading_settings(workspace: Workspace, origin: Origin) -> str:
    """The settings that decide which rows are kept, so that adding a file again applies a change to them."""
    mev = workspace.settings.mev
    return str((mev.max_bid_eth, mev.fork_slot)) if origin.kind.startswith("mev") else ""


def _digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:12]
