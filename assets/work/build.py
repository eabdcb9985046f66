"""A build step: dbt's models and tests in a private database, then each mart out to Parquet."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from assets.work.dbt import invoke
from warehouse import declared
from warehouse.dbt_source import models_of
from warehouse.duck import Connection, literal
from warehouse.manifest import Failure, Fragment, Record, Verdict
from warehouse.states import Unit
from warehouse.task import Task


def build(task: Task) -> dict[Unit, Record]:
    command = ["build", "--select", *models_of(task.step), "--exclude-resource-type", "unit_test"]
    failures: dict[str, list[Failure]] = defaultdict(list)
    with task.database() as (con, folder):
        results: Any = invoke([*command, "--indirect-selection", "cautious"], folder).result
        for result in results:
            if result.status == "error":
                raise RuntimeError(result.message)
            if result.status == "warn":
                for partition, failure in _failing_rows(con, result.node, task.domain.by):
                    failures[partition].append(failure)
        records = {}
        for unit in (piece.unit for piece in task.pieces):
            if found := failures[unit.partition]:
                records[unit] = Record(
                    fingerprint=unit.fingerprint, verdict=Verdict(outcome="failed", failures=found)
                )
            else:
                records[unit] = Record(fingerprint=unit.fingerprint, files=_export(con, task, unit))
    return records


def _failing_rows(con: Connection, test: Any, by: str) -> Iterator[tuple[str, Failure]]:
    model = test.attached_node.rpartition(".")[2]
    query = f"select {by}::varchar, count(*), to_json(min(failing, 5)) from ({test.compiled_code}) failing group by 1"
    for partition, count, samples in con.execute(query).fetchall():
        reason = f"{model} fails its {test.test_metadata.name} test on {count} of its keys"
        yield partition, Failure(expectation=test.name, reason=reason, samples=json.loads(samples))


def _export(con: Connection, task: Task, unit: Unit) -> list[Fragment]:
    where = f"{task.domain.by} = {literal(unit.partition)}"
    where += f" and input_id = {literal(unit.input_id)}" if task.step.per_input else ""
    return [
        file
        for table in task.step.writes
        for file in task.store(con, f"{declared.tables()[table].model} where {where}", table, unit.partition)
    ]
