"""Asset keys and partitions, derived from the declarations."""

import dagster as dg

from warehouse.steps import Domain, Step

# From the Merge up to tomorrow, whose first bids can come today.
_DAYS = dg.DailyPartitionsDefinition(start_date="2022-09-15", end_offset=2)


def table_key(table: str) -> dg.AssetKey:
    return dg.AssetKey(table.split("."))


def model_key(model: str) -> dg.AssetKey:
    """`mev__blocks` is mev/blocks, `stg_mev__bids` is mev/stg_mev__bids, and `raw.labels` is raw/labels."""
    layer, _, domain = model.partition("__")[0].rpartition("_")
    return dg.AssetKey([domain, model]) if layer in ("stg", "int") else table_key(model.replace("__", ".", 1))


def step_key(domain: Domain, step: Step) -> dg.AssetKey:
    return dg.AssetKey([domain.name, step.name.removeprefix(f"{domain.name}_")])


def keys_before(domain: Domain, step: Step) -> list[dg.AssetKey]:
    """The assets of the previous step, which keep the chain in order."""
    index = domain.chain.index(step)
    if index == 0:
        return []
    previous = domain.chain[index - 1]
    return (
        [table_key(t) for t in previous.writes] if previous.kind == "build" else [step_key(domain, previous)]
    )


def upstream_keys(domain: Domain, step: Step) -> list[dg.AssetKey]:
    """What a gate, an audit or the publish step depends on."""
    tables = [table_key(name) for name in step.reads if not name.startswith(("audits.", "quality."))]
    audits = [step_key(domain, s) for s in domain.steps if s.kind == "audit" and step.kind == "publish"]
    return sorted({*tables, *audits, *keys_before(domain, step)})


def markets_name(domain: Domain) -> str:
    return f"{domain.name}_markets"


def partitions_of(domain: Domain) -> dg.PartitionsDefinition:
    return _DAYS if domain.by == "day" else dg.DynamicPartitionsDefinition(name=markets_name(domain))
