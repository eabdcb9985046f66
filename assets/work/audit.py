"""An audit step: a battery over one market and period, with provenance, out to Parquet."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import polars as pl

from analytics.audits.audit import Audit, Finding, Frames, run_audit, seed_of
from warehouse import declared
from warehouse.code import step_version
from warehouse.duck import Connection, create_table
from warehouse.manifest import Fragment, Record, Verdict
from warehouse.plan import Unit
from warehouse.tables.results import PROVENANCE, RESULTS
from warehouse.task import Piece, Task


def audit(battery: Sequence[Audit], task: Task) -> dict[Unit, Record]:
    return {piece.unit: _audit(battery, task, piece) for piece in task.pieces}


def _audit(battery: Sequence[Audit], task: Task, piece: Piece) -> Record:
    unit, (start, end) = piece.unit, piece.period
    market = task.domain.market_of(unit.partition)
    about = {"market": market, "period_start": start, "period_end": end}
    with task.workspace.duck() as con:
        frames = Frames(lambda name: _load(con, task, piece, name))
        traced = about | {"fingerprint": unit.fingerprint, "feed": _feeds(frames, task)}
        findings: list[dict[str, Any]] = []
        details = defaultdict(list)
        for each in battery:
            seed = seed_of(market, each.name, f"{start}/{end}")
            for item in run_audit(each, frames, task.params | about, seed):
                if isinstance(item, Finding):
                    findings.append(traced | vars(item) | {"audit": each.name, "seed": seed})
                else:
                    details[item.table].append(item.frame)

        con.execute("create schema audits")
        create_table(con, RESULTS.name, RESULTS.types, findings)
        create_table(con, PROVENANCE.name, PROVENANCE.types, [traced | _provenance(task, piece)])
        for name, parts in details.items():
            _insert(con, name, pl.concat(parts, how="diagonal_relaxed"), about)
        tables = (RESULTS.name, PROVENANCE.name, *details)
        files: list[Fragment] = [
            file for name in tables for file in task.store(con, name, name, unit.partition)
        ]
    verdict = Verdict(facts={task.step.name: _headlines(battery, findings)})
    return Record(fingerprint=unit.fingerprint, files=files, verdict=verdict)


def _load(con: Connection, task: Task, piece: Piece, short_name: str) -> pl.DataFrame:
    [table] = (t for t in map(declared.tables().__getitem__, piece.reads) if t.short_name == short_name)
    paths = [task.workspace.home / file.path for file in piece.reads[table.name]]
    if not paths:
        return con.sql(table.no_rows).pl()
    columns = [name for name in table.types if name != "market"]
    return pl.read_parquet(paths, columns=columns, glob=False, hive_partitioning=False)


def _feeds(frames: Frames, task: Task) -> str | None:
    if "mev.conformed_bids" not in task.step.reads:
        return None
    return ", ".join(frames["conformed_bids"]["feed"].unique().drop_nulls().sort()) or None


def _insert(con: Connection, name: str, frame: pl.DataFrame, about: dict[str, Any]) -> None:
    frame = frame.with_columns(pl.lit(value).alias(column) for column, value in about.items())
    con.register("detail", frame.fill_nan(None).to_arrow())
    con.execute(
        f"create table {name} as {declared.tables()[name].no_rows}; insert into {name} by name from detail"
    )


def _provenance(task: Task, piece: Piece) -> dict[str, Any]:
    return {
        "step": task.step.name,
        "code_version": step_version("audit", task.domain.name),
        "settings": json.dumps(task.params, sort_keys=True),
        "partitions": sorted({file.partition for files in piece.reads.values() for file in files}),
        "tables": sorted(piece.reads),
    }


def _headlines(battery: Sequence[Audit], findings: list[dict[str, Any]]) -> dict[str, float]:
    """Each audit's main figure, for the plots over partitions in the UI."""
    metrics = {each.metric for each in battery}
    return {
        finding["metric"]: finding["value"]
        for finding in findings
        if finding["metric"] in metrics
        and finding["variant"] == "default"
        and finding["subject"] in (None, "frequent_loser")
        and finding["value"] is not None
    }
