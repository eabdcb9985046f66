"""Launching the jobs from this process, so that a run needs no daemon and still shows in the UI."""

import logging
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime
from functools import cache

import dagster as dg
from dagster._core.definitions.job_base import InMemoryJob
from dagster._core.execution.api import execute_run
from dagster._core.remote_origin import RegisteredCodeLocationOrigin, RemoteJobOrigin, RemoteRepositoryOrigin
from sqlalchemy.exc import DatabaseError

from orchestration.connections import kept_open
from orchestration.instance import LOCATION, dagster_home
from orchestration.jobs import FETCH_PORTAL, definitions_of
from orchestration.requests import due_requests, fetch_requests, is_worth_trying, mirror_all
from orchestration.runs import let_go, live_runs, sign_of_life
from warehouse.domains import DOMAINS
from warehouse.errors import Refused
from warehouse.workspace import Workspace

log = logging.getLogger("bidaudit")


class Launcher:
    """Launches runs on behalf of one command, with whose name they are tagged."""

    def __init__(self, instance: dg.DagsterInstance, workspace: Workspace, command: str) -> None:
        self._instance, self._workspace, self._command = instance, workspace, command

    def run_due(self) -> None:
        """Launch runs until nothing is due but work on which one of them has failed."""
        instance, workspace, began = self._instance, self._workspace, datetime.now(UTC)
        with workspace.writing():
            mirror_all(instance, workspace)
            while request := next(
                (
                    r
                    for r in due_requests(workspace.plans(), {})
                    if is_worth_trying(instance, r, since=began, attempts=1)
                ),
                None,
            ):
                self._launch(request)

    def fetch_days(self, days: Sequence[date]) -> None:
        for request in fetch_requests(self._instance, days):
            self._launch(request)
        self._mirror()

    def fetch_portal(self, first: date, last: date, market: str) -> dict[date, str]:
        """Returns the reason for each month that the market still lacks."""
        config = {"config": {"first": str(first), "last": str(last), "market": market}}
        lacking = self._launch(
            dg.RunRequest(
                job_name=FETCH_PORTAL.name, run_config={"ops": {"procurement__portal_fetch": config}}
            )
        )
        self._mirror()
        return {date.fromisoformat(month): reason for month, reason in lacking.items()}

    def _mirror(self) -> None:
        with self._workspace.writing():
            mirror_all(self._instance, self._workspace)

    def _launch(self, request: dg.RunRequest) -> dict[str, str]:
        """A run that fails on purpose gives its failure's metadata. Any other failure is raised."""
        name, run_id = str(request.job_name), str(uuid.uuid4())
        job = _definitions(name, str(self._workspace.home)).resolve_job_def(name)
        level = "DEBUG" if log.isEnabledFor(logging.DEBUG) else "CRITICAL"
        sign_of_life(self._workspace, run_id)
        try:
            # Only a run with an origin shows on the Overview and on its job's page.
            origin = RemoteRepositoryOrigin(RegisteredCodeLocationOrigin(LOCATION), "__repository__")
            run = self._instance.create_run_for_job(
                job,
                run_id=run_id,
                run_config={**request.run_config, "loggers": {"console": {"config": {"log_level": level}}}},
                tags={**request.tags, "command": f"bidaudit {self._command}"},
                asset_selection=set(request.asset_selection or ()) or None,
                remote_job_origin=RemoteJobOrigin(origin, name),
            )
            result = execute_run(InMemoryJob(job), run, self._instance)
        finally:
            let_go(run_id)
        return _outcome(result)


@contextmanager
def launcher(workspace: Workspace, command: str) -> Iterator[Launcher]:
    home = dagster_home(workspace)
    try:
        with dg.DagsterInstance.from_config(str(home)) as instance, kept_open(instance):
            live_runs(instance, workspace)
            yield Launcher(instance, workspace, command)
    except DatabaseError as error:
        raise Refused(
            f"Dagster cannot keep its history of runs in {home}: {error.orig}.\n"
            "If the disk is full, free some of it. Otherwise delete that folder, which holds no data."
        ) from error


def _outcome(result: dg.JobExecutionResult) -> dict[str, str]:
    if result.success:
        return {}
    for failure in (event.step_failure_data for event in result.get_step_failure_events()):
        if failure.user_failure_data:
            return {label: str(entry.value) for label, entry in failure.user_failure_data.metadata.items()}
    errors = filter(None, (getattr(event.event_specific_data, "error", None) for event in result.all_events))
    if (error := next(errors, None)) is None or error.cls_name == "DagsterExecutionInterruptedError":
        raise KeyboardInterrupt
    raise Refused(
        f"The run broke off: {(error.cause or error).message.strip()}\nSee all of it with:  --verbose"
    )


@cache
def _definitions(job: str, home: str) -> dg.Definitions:
    return definitions_of([domain for name, domain in DOMAINS.items() if job == f"audit_{name}"], home)
