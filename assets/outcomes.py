"""What a steward sees of a step in the UI: metadata per partition, and checks with their failing rows."""

from collections.abc import Collection
from typing import Any

import dagster as dg

from warehouse.manifest import Failure
from warehouse.plan import Plan, Standing
from warehouse.steps import Step

FAILURES_SHOWN = 9


def require_reached(plan: Plan, step: Step, partitions: Collection[str]) -> None:
    """Fail the step, with each partition's reason, if none of them came as far as it."""
    chain = plan.domain.chain
    stopped = {
        partition: _why(standing) if standing else "it has no data"
        for partition in partitions
        if (standing := plan.standings.get(partition)) is None
        or (standing.step and chain.index(standing.step) < chain.index(step))
        or (standing.step == step and standing.state == "waiting")
    }
    if all(partition in stopped for partition in partitions):
        reasons = "\n".join(f"{partition}: {why}" for partition, why in stopped.items())
        raise dg.Failure(reasons, allow_retries=False)


def materialized(
    context: dg.AssetExecutionContext, plan: Plan, step: Step, key: dg.AssetKey, table: str | None = None
) -> dg.MaterializeResult:
    """An asset's result, with each partition's standing, and its row count or headline figures."""
    for partition in context.partition_keys:
        standing = plan.standings.get(partition)
        is_past = standing is not None and (
            standing.step is None or plan.domain.chain.index(standing.step) > plan.domain.chain.index(step)
        )
        metadata: dict[str, Any] = {
            "status": "done" if is_past else _why(standing) if standing else "no data"
        }
        if standing and is_past:
            metadata |= standing.facts.get(step.name, {})
            if table:
                metadata["dagster/partition_row_count"] = plan.row_count(step, table, partition)
        context.add_asset_metadata(metadata, asset_key=key, partition_key=partition)
    return dg.MaterializeResult(asset_key=key)


def check_result(
    plan: Plan, step: Step, key: dg.AssetCheckKey, only: str | None = None
) -> dg.AssetCheckResult:
    """A check stays red while any partition is held back at its step, whichever partitions this run took."""
    found: list[tuple[str, str, Failure]] = [
        (partition, standing.verdict.outcome, failure)
        for partition, standing in plan.standings.items()
        if standing.state == "held" and standing.step == step
        for failure in standing.verdict.failures
        if only in (None, failure.expectation) or standing.verdict.outcome == "crashed"
    ]
    metadata: dict[str, Any] = {}
    for number, (partition, outcome, failure) in enumerate(found[:FAILURES_SHOWN], 1):
        metadata[f"{number}. {partition} {outcome}"] = failure.expectation
        if rows := [dg.TableRecord({k: str(v) for k, v in row.items()}) for row in failure.samples]:
            metadata[f"{number}. sample rows"] = dg.MetadataValue.table(rows)
    return dg.AssetCheckResult(
        asset_key=key.asset_key,
        check_name=key.name,
        passed=not found,
        description="\n\n".join(
            f"{partition} is held back: {failure.reason}" for partition, _, failure in found[:FAILURES_SHOWN]
        ),
        metadata=metadata,
    )


def _why(standing: Standing) -> str:
    step = standing.step.name if standing.step else ""
    if standing.state == "held":
        return f"held back at {step}: {standing.verdict.reason}"
    return f"{step} must run first" if standing.state == "stale" else f"{step} waits for an earlier day"
