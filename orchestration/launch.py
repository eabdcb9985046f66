"""Launching the jobs from this process, so that a run needs no daemon and still shows in the UI."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import cache

import dagster as dg
from sqlalchemy.exc import DatabaseError

from orchestration.instance import dagster_home
from orchestration.jobs import definitions_of, fetch_request, stale_request
from warehouse.domains import DOMAINS
from warehouse.domains.mev import MEV
from warehouse.due import all_due, stretches
from warehouse.errors import Refused
from warehouse.steps import Domain
from warehouse.workspace import Workspace

log = logging.getLogger("bidaudit")


def run_due(workspace: Workspace) -> None:
    """Launch runs until nothing is due but work that a run has already left as it was."""
    launched: set[str] = set()
    with workspace.writing(), _instance(workspace) as instance:
        while due := next((due for due in all_due(workspace.plans()) if due.key not in launched), None):
            launched.add(due.key)
            _launch(workspace, instance, due.domain, stale_request(instance, due))


def fetch_days(workspace: Workspace, days: Sequence[date]) -> None:
    with _instance(workspace) as instance:
        for stretch in stretches(days):
            _launch(workspace, instance, MEV, fetch_request(stretch))


@contextmanager
def _instance(workspace: Workspace) -> Iterator[dg.DagsterInstance]:
    home = dagster_home(workspace)
    try:
        with dg.DagsterInstance.from_config(str(home)) as instance:
            yield instance
    except DatabaseError as error:
        raise Refused(
            f"Dagster cannot keep its history of runs in {home}: {error.orig}.\n"
            "If the disk is full, free some of it. Otherwise delete that folder, which holds no data."
        ) from error


def _launch(
    workspace: Workspace, instance: dg.DagsterInstance, domain: Domain, request: dg.RunRequest
) -> None:
    """A partition that is held back fails its run, and the manifest says why. Any other failure is raised."""
    level = "DEBUG" if log.isEnabledFor(logging.DEBUG) else "CRITICAL"
    job = _definitions(domain.name, str(workspace.home)).resolve_job_def(str(request.job_name))
    result = job.execute_in_process(
        instance=instance,
        tags=request.tags,
        asset_selection=request.asset_selection,
        run_config={"loggers": {"console": {"config": {"log_level": level}}}},
        raise_on_error=False,
    )
    for event in result.get_step_failure_events():
        failure = event.step_failure_data
        if failure.user_failure_data is None and failure.error:
            cause = failure.error.cause or failure.error
            raise Refused(
                f"{event.step_key} broke off: {cause.message.strip()}\nSee all of it with:  --verbose"
            )


@cache
def _definitions(domain: str, home: str) -> dg.Definitions:
    return definitions_of([DOMAINS[domain]], home)
