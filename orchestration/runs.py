"""Telling live runs from those whose process was killed, which Dagster would leave "Started" for good."""

import time
from pathlib import Path

import dagster as dg
from filelock import BaseFileLock

from warehouse.lock import file_lock, is_locked
from warehouse.workspace import Workspace

STARTING_S = 300
_STATUS = dg.DagsterRunStatus
_UNDER_WAY = (_STATUS.NOT_STARTED, _STATUS.STARTING, _STATUS.STARTED, _STATUS.CANCELING)
_held: dict[str, BaseFileLock] = {}


def sign_of_life(workspace: Workspace, run_id: str) -> None:
    """Hold a lock in the run's name until this process ends, or lets go of it."""
    if run_id not in _held:
        _folder(workspace).mkdir(parents=True, exist_ok=True)
        _held[run_id] = file_lock(_folder(workspace) / run_id)
        _held[run_id].acquire()


def let_go(run_id: str) -> None:
    _held.pop(run_id).release()


def live_runs(instance: dg.DagsterInstance, workspace: Workspace) -> list[dg.DagsterRun]:
    """The runs that are queued or under way, after those that died have been marked as failed.

    A run that the daemon has only just launched has no lock yet, so it is given a few minutes.
    """
    locks = {path.name: is_locked(path) for path in _folder(workspace).glob("*")}
    live = []
    for record in instance.get_run_records(dg.RunsFilter(statuses=[_STATUS.QUEUED, *_UNDER_WAY])):
        run, is_young = record.dagster_run, time.time() - record.update_timestamp.timestamp() < STARTING_S
        if run.status == _STATUS.QUEUED or locks.get(run.run_id, is_young):
            live.append(run)
        else:
            instance.report_run_failed(
                run, "Its process was killed. Nothing is lost; the next run does its work."
            )
    for run_id in (run_id for run_id, is_held in locks.items() if not is_held):
        (_folder(workspace) / run_id).unlink(missing_ok=True)
    return live


def _folder(workspace: Workspace) -> Path:
    return workspace.home / "dagster" / "running"
