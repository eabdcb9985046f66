"""One job per domain, and the requests that launch it. The CLI, the daemon and the UI all use these."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

import dagster as dg

from assets.chain import chain_assets, table_spec
from assets.fetch import fetch
from assets.keys import markets_name
from assets.pipeline import pipeline
from warehouse.domains import DOMAINS
from warehouse.domains.mev import MEV
from warehouse.due import Due
from warehouse.steps import Domain
from warehouse.tables.labels import LABELS


@cache
def job_of(domain: str) -> Any:
    return dg.define_asset_job(
        f"audit_{domain}",
        dg.AssetSelection.assets(*_assets_of(domain)),
        description="Builds, checks, audits and publishes whatever is stale in the chosen partitions.",
    )


def definitions_of(domains: Collection[Domain], home: str, **automation: Any) -> dg.Definitions:
    return dg.Definitions(
        assets=[
            table_spec(LABELS.name, group_name="labels"),
            *(a for d in domains for a in _assets_of(d.name)),
        ],
        jobs=[job_of(domain.name) for domain in domains],
        resources={"pipeline": pipeline.configured({"home": home}), "io_manager": dg.mem_io_manager},
        executor=dg.in_process_executor,
        **automation,
    )


def fetch_request(days: Sequence[str]) -> dg.RunRequest:
    """Fetching alone. A day's files also reach into the days beside it, so what is stale is asked afterwards."""
    return _request(MEV, days, [fetch.key])


def stale_request(instance: dg.DagsterInstance, due: Due) -> dg.RunRequest:
    """Everything but fetching. Dagster must know a market before a run can name it."""
    if due.domain.by == "market":
        instance.add_dynamic_partitions(markets_name(due.domain), list(due.partitions))
    keys = [key for assets in _assets_of(due.domain.name) for key in assets.keys if key != fetch.key]
    return _request(due.domain, due.partitions, keys)


def _request(domain: Domain, partitions: Sequence[str], keys: Sequence[dg.AssetKey]) -> dg.RunRequest:
    first, last = partitions[0], partitions[-1]
    as_range = {"dagster/asset_partition_range_start": first, "dagster/asset_partition_range_end": last}
    tags = {"dagster/partition": first} if first == last else as_range
    return dg.RunRequest(job_name=job_of(domain.name).name, tags=tags, asset_selection=keys)


@cache
def _assets_of(domain: str) -> list[dg.AssetsDefinition]:
    return chain_assets(DOMAINS[domain], *[fetch] * (domain == MEV.name))
