"""What the daemon does unattended: fetch on a schedule, keep the UI true, and launch whatever is stale."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import dagster as dg

from orchestration.jobs import FETCH_MEV, audit_job
from orchestration.requests import due_requests, fetch_requests, is_worth_trying, mirror_all
from orchestration.runs import live_runs
from warehouse.domains import DOMAINS
from warehouse.workspace import Workspace

ATTEMPTS_AN_HOUR = 3


def follows_mev(workspace: Workspace) -> bool:
    """A workspace filled by hand or by the demo never starts downloading by itself."""
    manifest = workspace.manifest()
    kinds = {receipt.kind for receipt in manifest.inputs.values()}
    is_asked_for = "mev-fetches" in kinds or "update" in workspace.settings.model_fields_set
    return not manifest.simulated and (is_asked_for or not kinds)


def daily_update(home: Path) -> dg.ScheduleDefinition:
    @dg.schedule(
        name="daily_update",
        job=FETCH_MEV,
        cron_schedule=Workspace(home).settings.update.schedule,
        execution_timezone="UTC",
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def schedule(context: dg.ScheduleEvaluationContext) -> list[dg.RunRequest] | dg.SkipReason:
        """Fetches every day that is missing or unfinished, so that one tick makes up for any downtime."""
        from ingest.mev.update import days_to_fetch

        workspace = Workspace(home)
        if not follows_mev(workspace):
            return dg.SkipReason("This workspace has never been updated. Start with:  bidaudit update")
        days = days_to_fetch(workspace, None, None, datetime.now(UTC).date())
        return fetch_requests(context.instance, days) or dg.SkipReason("No day is missing.")

    return schedule


def stale_work(home: Path) -> dg.SensorDefinition:
    @dg.sensor(
        name="stale_work",
        jobs=list(map(audit_job, DOMAINS.values())),
        minimum_interval_seconds=10,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def sensor(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Brings each partition's colour up to date, and launches the earliest stale work."""
        return next_run(context.instance, Workspace(home))

    return sensor


def next_run(instance: dg.DagsterInstance, workspace: Workspace) -> dg.RunRequest | dg.SkipReason:
    under_way = live_runs(instance, workspace)
    if workspace.is_being_written:
        return dg.SkipReason("A writer is at work.")
    with workspace.writing():
        requests = list(due_requests(workspace.plans(), mirror_all(instance, workspace)))
    if not requests:
        return dg.SkipReason("Nothing is stale.")
    if any(not run.job_name.startswith("fetch_") for run in under_way):
        return dg.SkipReason("A run is under way.")
    since = datetime.now(UTC) - timedelta(hours=1)
    return next(
        (r for r in requests if is_worth_trying(instance, r, since=since, attempts=ATTEMPTS_AN_HOUR)),
        dg.SkipReason(
            f"What is stale has failed {ATTEMPTS_AN_HOUR} times in an hour, and will be tried again later."
        ),
    )
