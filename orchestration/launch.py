"""Launching the jobs from this process, so that a run needs no daemon and still shows in the UI."""

import logging
from collections.abc import Sequence
from functools import cache

import dagster as dg

from orchestration.instance import dagster_home
from orchestration.jobs import definitions_of, job_name, partition_tags, register
from warehouse.domains import DOMAINS
from warehouse.due import Due, next_due
from warehouse.errors import Refused
from warehouse.workspace import Workspace

log = logging.getLogger("bidaudit")


def run_due(workspace: Workspace) -> None:
    """Launch runs until every stale partition has had its turn."""
    tried: set[str] = set()
    with workspace.writing(), dg.DagsterInstance.from_config(str(dagster_home(workspace))) as instance:
        while due := next_due(workspace.plans(), tried):
            tried.update(due.partitions)
            launch(workspace, instance, due)


def launch(
    workspace: Workspace,
    instance: dg.DagsterInstance,
    due: Due,
    selection: Sequence[dg.AssetKey] | None = None,
) -> None:
    """A partition that is held back fails its run, and the manifest says why. Any other failure is raised."""
    register(instance, due)
    level = "DEBUG" if log.isEnabledFor(logging.DEBUG) else "CRITICAL"
    result = _job(due.domain.name, str(workspace.home)).execute_in_process(
        instance=instance,
        tags=partition_tags(due.partitions),
        asset_selection=selection,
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
def _job(domain: str, home: str) -> dg.JobDefinition:
    return definitions_of([DOMAINS[domain]], home).resolve_job_def(job_name(DOMAINS[domain]))
