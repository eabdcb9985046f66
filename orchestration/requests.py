"""Which run to launch next, and when to try one again. The CLI and the daemon's sensor both ask here."""

from collections.abc import Iterator, Sequence
from datetime import datetime

import dagster as dg

from assets.history import Cell
from assets.keys import partitions_name
from assets.mirror import mirror, mirror_shared_tables, set_partitions
from assets.nodes import nodes_of
from orchestration.jobs import FETCH_MEV
from warehouse.days import stretches
from warehouse.domains import DOMAINS
from warehouse.domains.mev import MEV
from warehouse.due import runs_of
from warehouse.plan import Plan
from warehouse.workspace import Workspace

WORK = ".dagster/bidaudit_work"  # The UI hides tags with this prefix.


def mirror_all(instance: dg.DagsterInstance, workspace: Workspace) -> dict[str, set[Cell]]:
    """For each domain that has or had data, what Dagster cannot show until a run reports it."""
    mirror_shared_tables(instance, workspace)
    return {
        name: mirror(instance, workspace, domain)
        for name, domain in DOMAINS.items()
        if workspace.plan(domain).states or instance.get_dynamic_partitions(partitions_name(domain))
    }


def due_requests(plans: Sequence[Plan], lagging: dict[str, set[Cell]]) -> Iterator[dg.RunRequest]:
    """The runs that would do all that is due, and report the `lagging` partitions, earliest first."""
    for plan in plans:
        cells = lagging.get(plan.domain.name, set())
        for due in runs_of(plan, also=(partition for _, partition in cells)):
            yield dg.RunRequest(
                job_name=f"audit_{plan.domain.name}",
                tags=_partition_tags(due.partitions) | {WORK: due.key},
                asset_selection=_to_report(plan, due.partitions, cells),
            )


def is_worth_trying(
    instance: dg.DagsterInstance, request: dg.RunRequest, *, since: datetime, attempts: int
) -> bool:
    """The one rule for retries: the same work is tried until so many runs of it have failed since some time."""
    failed = [dg.DagsterRunStatus.FAILURE, dg.DagsterRunStatus.CANCELED]
    return (
        instance.get_runs_count(
            dg.RunsFilter(tags={WORK: request.tags[WORK]}, statuses=failed, created_after=since)
        )
        < attempts
    )


def fetch_requests(instance: dg.DagsterInstance, days: Sequence[object]) -> list[dg.RunRequest]:
    """Fetching alone. A day's files also reach into the days beside it, so what is stale is asked afterwards."""
    set_partitions(instance, MEV, list(map(str, days)))
    return [
        dg.RunRequest(job_name=FETCH_MEV.name, tags=_partition_tags(run)) for run in stretches(map(str, days))
    ]


def _to_report(plan: Plan, partitions: Sequence[str], lagging: set[Cell]) -> list[dg.AssetKey]:
    """The assets from the first step that has not passed, or that lags, on. Earlier ones need no new events."""
    nodes = nodes_of(plan.domain)
    first = next(
        place
        for place, node in enumerate(nodes)
        for partition in partitions
        if (node.key, partition) in lagging
        or (node.step and not plan.states[partition].steps[node.step].has_passed)
    )
    return [node.key for node in nodes[first:]]


def _partition_tags(partitions: Sequence[str]) -> dict[str, str]:
    first, last = partitions[0], partitions[-1]
    as_range = {"dagster/asset_partition_range_start": first, "dagster/asset_partition_range_end": last}
    return {"dagster/partition": first} if first == last else as_range
