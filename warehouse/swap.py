"""Building warehouse.duckdb: views over explicit lists of published files, swapped in by rename."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from warehouse import declared
from warehouse.catalog import CATALOG
from warehouse.code import code_stamp
from warehouse.duck import Connection, create_table, literal, scan
from warehouse.manifest import Fragment
from warehouse.plan import Plan
from warehouse.quality import input_row, partition_rows, workspace_row
from warehouse.table import Table, View
from warehouse.tables import quality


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


def swap_catalog(con: Connection, home: Path, plans: Sequence[Plan], stamp: str) -> None:
    """Readers never wait and never see half of it: they hold either the old file or the new."""
    path = home / CATALOG
    draft = path.with_suffix(".draft")
    for leftover in (draft, Path(f"{draft}.wal"), Path(f"{path}.wal")):  # A stray log would be replayed.
        leftover.unlink(missing_ok=True)
    con.execute(f"attach {literal(draft)} as warehouse (storage_version 'v1.0.0'); use warehouse; begin")
    fill_catalog(con, home, plans, stamp)
    con.execute("commit; use memory; detach warehouse")
    draft.chmod(0o444)
    draft.replace(path)


def fill_catalog(con: Connection, home: Path, plans: Sequence[Plan], stamp: str = "") -> None:
    """Create every table and view in the database that the connection is using."""
    manifest, files = plans[0].manifest, defaultdict(list)
    for file in visible_files(plans):
        files[file.table].append(file)
    about = plans[0].settings.model_dump(include={"memory_limit", "mask_cpfs"})
    about |= {"home": str(home), "stamp": stamp, "code": code_stamp()}
    stats = sorted({(file.path, file.size, file.modified_ns) for file in manifest.files()})

    for name, value in (("about", about), ("files", stats)):
        con.execute(f"create macro {name}() as {literal(json.dumps(value))}")
    for schema in sorted({name.partition(".")[0] for name in declared.tables()}):
        con.execute(f"create schema {schema}")
    for table in declared.tables().values():
        con.execute(f"create view {table.name} as {scan(table, files[table.name], home)}")
        comment(con, "view", table.name, table.comment, {c.name: c.comment for c in table.columns})
    _store(con, quality.WORKSPACE, [workspace_row(plans)])
    _store(con, quality.INPUTS, [input_row(receipt) for _, receipt in sorted(manifest.inputs.items())])
    _store(con, quality.PARTITIONS, [row for plan in plans for row in partition_rows(plan)])
    for view in declared.views():
        con.execute(f"create view {view.name} as {view.query}")
        comment(con, "view", view.name, view.comment, _column_comments(con, view))


def _store(con: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    create_table(con, table.name, table.types, rows)
    comment(con, "table", table.name, table.comment, {c.name: c.comment for c in table.columns})


def comment(con: Connection, kind: str, name: str, comment: str, columns: dict[str, str]) -> None:
    statements = [
        f'comment on column {name}."{column}" is {literal(text)}' for column, text in columns.items()
    ]
    con.execute(";".join([f"comment on {kind} {name} is {literal(comment)}", *statements]))


def _column_comments(con: Connection, view: View) -> dict[str, str]:
    inherited = {c.name: c.comment for name in reversed(view.like) for c in declared.tables()[name].columns}
    known = inherited | dict(view.comments)
    return {column: known[column] for column in con.table(view.name).columns}
