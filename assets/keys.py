"""Asset keys and partitions, derived from the declarations."""

from typing import Any

import dagster as dg

from warehouse.steps import Domain, Step

FETCHES = {"mev": dg.AssetKey(["mev", "fetch"]), "procurement": dg.AssetKey(["procurement", "portal_fetch"])}


def table_key(table: str) -> dg.AssetKey:
    return dg.AssetKey(table.split("."))


def model_key(model: str) -> dg.AssetKey:
    """`mev__blocks` is mev/blocks, `stg_mev__bids` is mev/stg_mev__bids, and `raw.labels` is raw/labels."""
    layer, _, domain = model.partition("__")[0].rpartition("_")
    return dg.AssetKey([domain, model]) if layer in ("stg", "int") else table_key(model.replace("__", ".", 1))


def step_key(domain: Domain, step: Step) -> dg.AssetKey:
    """An audit's key ends in `_audit` where a table of its domain has the same name."""
    name = step.name.removeprefix(f"{domain.name}_")
    tables = {*(view.name for view in domain.views), *(t for each in domain.steps for t in each.writes)}
    return dg.AssetKey([domain.name, f"{name}_audit" if f"{domain.name}.{name}" in tables else name])


def fetches_of(domain: Domain, table: str) -> list[dg.AssetKey]:
    """The fetch that fills a raw table, if one does."""
    return [FETCHES[domain.name]] if domain.by == "day" or table == "raw.tenders" else []


def partitions_name(domain: Domain) -> str:
    return f"{domain.name}_{domain.by}s"


def partitioning(domain: Domain) -> dict[str, Any]:
    """Days are dynamic partitions too, so that they span the workspace's own data and need no reload to grow."""
    return {
        "partitions_def": dg.DynamicPartitionsDefinition(name=partitions_name(domain)),
        "backfill_policy": dg.BackfillPolicy.single_run(),
    }
