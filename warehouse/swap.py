"""Building warehouse.duckdb: views over explicit lists of published files, swapped in by rename."""

import json
import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from warehouse import declared
from warehouse.code import code_stamp
from warehouse.duck import Connection, insert_rows, literal, scan
from warehouse.manifest import Fragment
from warehouse.plan import Plan
from warehouse.quality import input_row, partition_rows, workspace_row
from warehouse.tables import quality
from warehouse.template import empty_catalog, set_rows


def visible_files(plans: Sequence[Plan]) -> list[Fragment]:
    """What has been published, and the notes that no gate guards: labels, outcomes and rejected rows."""
    manifest, gated = plans[0].manifest, {table for plan in plans for table in plan.domain.raw}
    files = [f for r in manifest.inputs.values() for f in r.files if f.table not in gated and not f.lost]
    for plan in plans:
        published = manifest.records.get(plan.domain.publish.name, {})
        files += [file for record in published.values() for file in record.files]
        files += [
            file
            for step in plan.domain.steps
            if step.stands_alone
            for partition, state in plan.states.items()
            if state.is_held_back and partition not in published
            for table in step.writes
            for file in plan.files(step, table, partition)
        ]
    return sorted(files, key=lambda file: (file.partition, file.digest))


def swap_catalog(con: Connection, path: Path, home: Path, plans: Sequence[Plan], stamp: str = "") -> None:
    """Write the catalog of the workspace at `home`. Readers never wait, and hold either the old file or the new."""
    draft = path.with_suffix(".draft")
    for leftover in (draft, Path(f"{draft}.wal"), Path(f"{path}.wal")):  # A stray log would be replayed.
        leftover.unlink(missing_ok=True)
    shutil.copyfile(empty_catalog(), draft)
    con.execute(f"attach {literal(draft)} as warehouse (storage_version 'v1.0.0'); use warehouse; begin")
    _fill(con, home, plans, stamp)
    con.execute("commit; use memory; detach warehouse")
    draft.chmod(0o444)
    draft.replace(path)


def _fill(con: Connection, home: Path, plans: Sequence[Plan], stamp: str) -> None:
    manifest, files = plans[0].manifest, defaultdict(list)
    for file in visible_files(plans):
        files[file.table].append(file)
    for table in declared.tables().values():
        if table.name in files:
            set_rows(con, table, scan(table, files[table.name], home))

    about = plans[0].settings.model_dump(include={"memory_limit", "mask_cpfs"})
    about |= {"home": str(home), "stamp": stamp, "code": code_stamp()}
    stats = sorted({(file.path, file.size, file.modified_ns) for file in manifest.files()})
    for name, value in (("about", about), ("files", stats)):
        con.execute(f"create macro {name}() as {literal(json.dumps(value))}")
    for table, rows in (
        (quality.WORKSPACE, [workspace_row(plans)]),
        (quality.INPUTS, [input_row(receipt) for _, receipt in sorted(manifest.inputs.items())]),
        (quality.PARTITIONS, [row for plan in plans for row in partition_rows(plan)]),
    ):
        insert_rows(con, table.name, table.types, rows)
