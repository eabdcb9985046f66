"""Taking the stale partitions of a run through one step, and committing what comes of it."""

import logging
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import groupby

from msgspec import convert, to_builtins

from warehouse.manifest import Failure, Record, Verdict
from warehouse.plan import Plan, Unit
from warehouse.privacy import mask_within
from warehouse.steps import Domain, Step
from warehouse.task import Piece, Task
from warehouse.workers import spread, workers
from warehouse.workspace import Workspace

log = logging.getLogger("bidaudit")

Work = Callable[[Task], Mapping[Unit, Record]]

ROWS_PER_TASK = 10_000_000
PIECES_PER_TASK = 64


def advance(
    workspace: Workspace, domain: Domain, step: Step, partitions: Collection[str], work: Work
) -> None:
    """Do a step where it is due. It is never due where an earlier one has not passed, however it is asked."""
    with workspace.writing() as manifest:
        plan = workspace.plan(domain)
        units = [unit for unit in plan.todo(step) if unit.partition in partitions]
        tasks = list(_tasks(workspace, plan, step, units))
        pieces = (piece for task in tasks for piece in task.pieces)
        if not workspace.verify(file for piece in pieces for files in piece.reads.values() for file in files):
            advance(workspace, domain, step, partitions, work)  # with what is still sound
            return
        for records in _outcomes(workspace, step, work, tasks):
            for unit, record in records.items():
                if workspace.settings.mask_cpfs:  # verdicts are what the logs and the UI show of the data
                    record.verdict = convert(mask_within(to_builtins(record.verdict)), Verdict)
                manifest.records.setdefault(step.name, {})[unit.key] = record
            workspace.save()


def publish(workspace: Workspace, domain: Domain, partitions: Collection[str]) -> None:
    """Show readers the partitions that hold a stored passing verdict from every step."""
    with workspace.writing() as manifest:
        plan = workspace.plan(domain)
        units = [unit for unit in plan.todo(domain.publish) if unit.partition in partitions]
        for unit in units:
            record = Record(fingerprint=unit.fingerprint, files=plan.publishable(unit.partition))
            manifest.records.setdefault(domain.publish.name, {})[unit.key] = record
        if units:
            workspace.save()
        workspace.refresh()


def make_all_stale(workspace: Workspace) -> None:
    with workspace.writing() as manifest:
        for records in manifest.records.values():
            for record in records.values():
                record.fingerprint = ""
        workspace.save()


def _outcomes(
    workspace: Workspace, step: Step, work: Work, tasks: list[Task]
) -> Iterator[Mapping[Unit, Record]]:
    """An audit stays in this process and sends its draws to the workers. Other tasks go there whole."""
    attempt = partial(_attempt, work)
    if step.kind == "audit" and tasks:
        with workers(workspace.settings):
            yield from map(attempt, tasks)
    elif tasks:
        yield from spread(workspace.settings, attempt, tasks)


def _tasks(workspace: Workspace, plan: Plan, step: Step, units: list[Unit]) -> Iterator[Task]:
    """Small partitions share a task, since each costs a start of dbt or Great Expectations."""
    for _, of_market in groupby(units, lambda unit: plan.domain.market_of(unit.partition)):
        batches: list[list[Piece]] = []
        rows = 0
        for unit in of_market:
            piece = Piece.of(plan, step, unit)
            size = sum(
                f.rows for files in piece.reads.values() for f in files if f.partition == unit.partition
            )
            if not batches or rows + size > ROWS_PER_TASK or len(batches[-1]) == PIECES_PER_TASK:
                batches.append([])
                rows = 0
            batches[-1].append(piece)
            rows += size
        for batch in batches:
            yield Task(workspace, plan.domain, step, tuple(batch), plan.params(step, batch[0].unit.partition))


def _attempt(work: Work, task: Task) -> Mapping[Unit, Record]:
    """A crash is narrowed down to the partitions that cause it, and recorded as theirs."""
    first, last = task.pieces[0].unit.partition, task.pieces[-1].unit.partition
    log.info("%-24s %s", first if first == last else f"{first} to {last}", task.step.name)
    try:
        return work(task)
    except Exception as error:
        if len(task.pieces) > 1:
            alone = (_attempt(work, replace(task, pieces=(piece,))) for piece in task.pieces)
            return {unit: record for records in alone for unit, record in records.items()}
        unit = task.pieces[0].unit
        log.debug("%s crashed on %s", task.step.name, unit.key, exc_info=True)
        reason = (
            f"{task.step.name} crashed, which says nothing about the data: {type(error).__name__}: {error}"
        )
        verdict = Verdict(
            outcome="crashed", failures=[Failure(expectation="the step runs", reason=reason[:600])]
        )
        return {unit: Record(fingerprint=unit.fingerprint, verdict=verdict)}
