"""Taking a file in: recognise its layout, write its rows, and commit its receipt."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from ingest.kinds import KINDS
from ingest.parts import Parts
from ingest.source import Batch, Edition, Kept, Rejected, Source
from warehouse.errors import Refused
from warehouse.files import is_intact, sha256_of
from warehouse.inputs import commit_input
from warehouse.manifest import Origin, Receipt
from warehouse.tables.quality import REJECTED_ROWS
from warehouse.workspace import Workspace


def take_in(
    workspace: Workspace,
    kind: str,
    path: Path,
    market: str | None = None,
    roles: Mapping[str, str] | None = None,
) -> tuple[Receipt, bool]:
    """Read a file as a KIND. Returns its receipt, and whether that changed the workspace."""
    if kind not in KINDS:
        raise Refused(f'"{kind}" is not a KIND. The KINDs are: {", ".join(KINDS)}.')
    if not path.is_file():
        raise Refused(f"{path} is not a file.")
    source = Source(path, KINDS[kind].market_named(market), dict(roles or {}), workspace.settings)
    layout = next((layout for layout in KINDS[kind].layouts if layout.recognises(source)), None)
    if layout is None:
        known = ", ".join(layout.name for layout in KINDS[kind].layouts)
        raise Refused(f"{path.name} is in none of the layouts of {kind}: {known}.")
    origin = Origin(
        kind=kind,
        market=source.market,
        name=path.name,
        layout=layout.name,
        sha256=sha256_of(path),
        roles=source.roles,
    )
    return store(workspace, origin, layout.read(source))


def store(workspace: Workspace, origin: Origin, batches: Iterable[Batch]) -> tuple[Receipt, bool]:
    """Write an input's batches, holding no lock until they are committed. The same input again is not read."""
    input_id = _digest(origin.kind, origin.market, origin.sha256)
    known = workspace.manifest().inputs.get(input_id)
    digest = _digest(input_id, json.dumps(origin.roles, sort_keys=True), _reading_settings(workspace, origin))
    if known and all(file.digest == digest and is_intact(workspace.home, file) for file in known.files):
        return known, False

    workspace.create()
    constants = {"market": origin.market, "input_id": input_id, "kind": origin.kind, "file": origin.name}
    parts = Parts(workspace.home, constants)
    try:
        edition = _write(parts, origin, batches) or input_id
        receipt = Receipt(**origin.model_dump(), id=input_id, edition=edition, files=parts.seal(digest))
    except BaseException:
        parts.discard()
        raise
    commit_input(workspace, receipt)
    return receipt, True


def _write(parts: Parts, origin: Origin, batches: Iterable[Batch]) -> str | None:
    """Returns the edition, if the input names one."""
    edition, kept, first_fault = None, 0, None
    day: date | None = None
    waiting: list[
        pa.Table
    ] = []  # rejected rows that came before any kept row told how the input is partitioned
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
