"""One job per domain. The CLI, the daemon and the UI all launch these."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

import dagster as dg

from assets.chain import table_spec
from assets.pipeline import pipeline
from warehouse.due import Due
from warehouse.steps import Domain
from warehouse.tables.labels import LABELS


def assets_of(domain: Domain) -> list[dg.AssetsDefinition]:
    return import_module(f"assets.domains.{domain.name}").ASSETS


def job_name(domain: Domain) -> str:
    return f"audit_{domain.name}"


def definitions_of(domains: Iterable[Domain], home: str | dict[str, str], **more: Any) -> dg.Definitions:
    """`home` is the workspace's path, or says where to find it, as in {"env": NAME}."""
    assets = {domain.name: assets_of(domain) for domain in domains}
    jobs = [
        dg.define_asset_job(
            job_name(domain),
            dg.AssetSelection.assets(*assets[domain.name]),
            description="Builds, checks, audits and publishes whatever is stale in the chosen partitions.",
        )
        for domain in domains
    ]
    return dg.Definitions(
        assets=[
            table_spec(LABELS.name, group_name="labels"),
            *(a for of_domain in assets.values() for a in of_domain),
        ],
        jobs=jobs,
        resources={"pipeline": pipeline.configured({"home": home}), "io_manager": dg.mem_io_manager},
        executor=dg.in_process_executor,
        **more,
    )


def partition_tags(partitions: Sequence[str]) -> dict[str, str]:
    if len(partitions) == 1:
        return {"dagster/partition": partitions[0]}
    return {
        "dagster/asset_partition_range_start": partitions[0],
        "dagster/asset_partition_range_end": partitions[-1],
    }


def register(instance: dg.DagsterInstance, due: Due) -> None:
    """Dagster must know a market before a run can name it."""
    if due.domain.by == "market":
        instance.add_dynamic_partitions(f"{due.domain.name}_markets", list(due.partitions))
