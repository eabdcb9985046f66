"""A domain's chain as assets: raw tables, gates, dbt models, audits and the publish step."""

from collections.abc import Iterator, Sequence
from functools import partial
from pkgutil import resolve_name
from typing import Any

import dagster as dg

from analytics.audits.audit import Audit
from assets.keys import partitions_of, step_key, table_key, upstream_keys
from assets.models import model_assets
from assets.outcomes import check_result, materialized, require_reached
from assets.pipeline import Pipeline
from assets.work.audit import audit
from expectations.gate import Gate
from expectations.judge import judge_task
from warehouse import declared
from warehouse.steps import Domain, Step

Events = Iterator[dg.MaterializeResult | dg.AssetCheckResult]


def chain_assets(domain: Domain, *fetches: dg.AssetsDefinition) -> list[dg.AssetsDefinition]:
    assets = [*fetches, _raw_assets(domain, [fetch.key for fetch in fetches])]
    for step in domain.steps:
        does = resolve_name(step.runs) if step.runs else None
        if isinstance(does, Gate):
            assets.append(_gate_asset(domain, step, does))
        else:
            assets.append(model_assets(domain, step) if does is None else _audit_asset(domain, step, does))
    return [*assets, _publish_asset(domain)]


def table_spec(name: str, **attributes: Any) -> dg.AssetSpec:
    table = declared.tables()[name]
    columns = [dg.TableColumn(column.name, column.type, column.comment) for column in table.columns]
    metadata = {"dagster/column_schema": dg.TableSchema(columns), "dagster/table_name": name}
    return dg.AssetSpec(
        table_key(name), description=table.comment, metadata=metadata, kinds={"parquet"}, **attributes
    )


def _raw_assets(domain: Domain, fetched_by: Sequence[dg.AssetKey]) -> dg.AssetsDefinition:
    names = [
        t.name
        for t in domain.tables
        if t.name.startswith("raw.") and any(t.name in s.reads for s in domain.steps)
    ]
    specs = [
        table_spec(name, group_name=f"{domain.name}_raw", deps=fetched_by, skippable=True) for name in names
    ]

    @dg.multi_asset(name=f"{domain.name}_raw", specs=specs, can_subset=True, **_partitioned(domain))
    def raw(context: dg.AssetExecutionContext, pipeline: dg.ResourceParam[Pipeline]) -> Events:
        """Takes stock of the rows that `add` and the fetches have brought in."""
        plan = pipeline.workspace.plan(domain)
        for key in sorted(context.selected_asset_keys):
            table = ".".join(key.path)
            for partition in context.partition_keys:
                inputs = [r for r in plan.receipts[partition] if any(file.table == table for file in r.files)]
                metadata = {
                    "dagster/partition_row_count": plan.row_count(domain.steps[0], table, partition),
                    "inputs": dg.MetadataValue.json({receipt.id: receipt.name for receipt in inputs}),
                }
                context.add_asset_metadata(metadata, asset_key=key, partition_key=partition)
            yield dg.MaterializeResult(asset_key=key)

    return raw


def _gate_asset(domain: Domain, step: Step, gate: Gate) -> dg.AssetsDefinition:
    key = step_key(domain, step)
    check = dg.AssetCheckSpec("expectations", asset=key, description=gate.description)

    @dg.asset(check_specs=[check], **_step(domain, step, "gates", gate.description, "greatexpectations"))
    def judged(context: dg.AssetExecutionContext, pipeline: dg.ResourceParam[Pipeline]) -> Events:
        plan = pipeline.advance(domain, step, context.partition_keys, partial(judge_task, gate))
        require_reached(plan, step, context.partition_keys)
        yield materialized(context, plan, step, key)
        yield check_result(plan, step, check.key)

    return judged


def _audit_asset(domain: Domain, step: Step, battery: Sequence[Audit]) -> dg.AssetsDefinition:
    period = "the trailing window" if "window" in step.reads.values() else f"each {domain.by}"
    lines = [f"- {each.name.replace('_', ' ').capitalize()}, led by `{each.metric}`" for each in battery]
    description = "\n".join([f"Audits {period}, and writes {', '.join(step.writes)}.\n", *lines])

    @dg.asset(**_step(domain, step, "audits", description, "python"))
    def audited(
        context: dg.AssetExecutionContext, pipeline: dg.ResourceParam[Pipeline]
    ) -> dg.MaterializeResult:
        plan = pipeline.advance(domain, step, context.partition_keys, partial(audit, battery))
        require_reached(plan, domain.chain[domain.chain.index(step) + 1], context.partition_keys)
        return materialized(context, plan, step, step_key(domain, step), "audits.results")

    return audited


def _publish_asset(domain: Domain) -> dg.AssetsDefinition:
    step = domain.publish
    description = "Swaps into warehouse.duckdb the partitions that hold a passing verdict from every step."

    @dg.asset(**_step(domain, step, "published", description, "duckdb"))
    def published(
        context: dg.AssetExecutionContext, pipeline: dg.ResourceParam[Pipeline]
    ) -> dg.MaterializeResult:
        plan = pipeline.publish(domain, context.partition_keys)
        require_reached(plan, step, context.partition_keys)
        return materialized(context, plan, step, step_key(domain, step))

    return published


def _step(domain: Domain, step: Step, layer: str, description: str, kind: str) -> dict[str, Any]:
    return _partitioned(domain) | {
        "key": step_key(domain, step),
        "deps": upstream_keys(domain, step),
        "group_name": f"{domain.name}_{layer}",
        "description": description,
        "kinds": {kind},
    }


def _partitioned(domain: Domain) -> dict[str, Any]:
    policy = dg.BackfillPolicy.single_run() if domain.by == "day" else None
    return {"partitions_def": partitions_of(domain), "backfill_policy": policy}
