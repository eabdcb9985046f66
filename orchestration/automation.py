"""What the daemon does unattended: fetch on a schedule, and launch whatever is stale."""

import json
import time
from datetime import UTC, datetime
from pathlib import Path

import dagster as dg

from orchestration.jobs import fetch_request, job_of, stale_request
from warehouse.domains import DOMAINS
from warehouse.domains.mev import MEV
from warehouse.due import all_due, stretches
from warehouse.workspace import Workspace

STARTING_S = 120
RETRY_S = 3600


def follows_mev(workspace: Workspace) -> bool:
    """A workspace filled by hand or by the demo never starts downloading by itself."""
    manifest = workspace.manifest()
    kinds = {receipt.kind for receipt in manifest.inputs.values()}
    is_asked_for = "mev-fetches" in kinds or "update" in workspace.settings.model_fields_set
    return not manifest.simulated and (is_asked_for or not kinds)


def daily_update(home: Path) -> dg.ScheduleDefinition:
    @dg.schedule(
        name="daily_update",
        job=job_of(MEV.name),
        cron_schedule=Workspace(home).settings.update.schedule,
        execution_timezone="UTC",
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    def schedule() -> list[dg.RunRequest] | dg.SkipReason:
        """Fetches every day that is missing or unfinished, so that one tick makes up for any downtime."""
        from ingest.mev.update import days_to_fetch

        workspace = Workspace(home)
        if not follows_mev(workspace):
            return dg.SkipReason("This workspace has never been updated. Start with:  bidaudit update")
        days = days_to_fetch(workspace, None, None, datetime.now(UTC).date())
        return [fetch_request(stretch) for stretch in stretches(days)] or dg.SkipReason("No day is missing.")

    return schedule


def stale_work(home: Path) -> dg.SensorDefinition:
    @dg.sensor(
        name="stale_work",
        jobs=[job_of(domain) for domain in DOMAINS],
        minimum_interval_seconds=10,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def sensor(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Launches the earliest stale work. Work that a run left as it was is passed over for an hour."""
        workspace, now = Workspace(home), time.time()
        if workspace.is_being_written:
            return dg.SkipReason("A writer is at work.")
        launched = {key: at for key, at in json.loads(context.cursor or "{}").items() if now - at < RETRY_S}
        for due in all_due(workspace.plans()):
            if due.key not in launched:
                context.update_cursor(json.dumps(launched | {due.key: now}))
                return stale_request(context.instance, due)
            if now - launched[due.key] < STARTING_S:
                return dg.SkipReason("A run is starting.")
        return dg.SkipReason("Nothing is stale.")

    return sensor
