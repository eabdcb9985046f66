"""The jobs. The CLI, the daemon and the UI all launch these."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

import dagster as dg

from assets.fetch import mev_fetch, portal_fetch
from assets.pipeline import pipeline_of
from orchestration.runs import sign_of_life
from warehouse.advance import make_all_stale
from warehouse.steps import Domain
from warehouse.workspace import Workspace

FETCH_MEV = dg.define_asset_job(
    "fetch_mev", [mev_fetch], description="Fetches what the chosen days still lack."
)
FETCH_PORTAL = dg.define_asset_job(
    "fetch_portal", [portal_fetch], description="Fetches months of the Portal."
)


@cache
def audit_job(domain: Domain) -> Any:
    return dg.define_asset_job(
        f"audit_{domain.name}",
        [pipeline_of(domain)],
        description="Builds, checks, audits and publishes whatever is stale in the chosen partitions, offline.",
    )


@dg.op
def mark_everything_stale(workspace: dg.ResourceParam[Workspace]) -> None:
    make_all_stale(workspace)


@dg.job
def rebuild_everything() -> None:
    """Does as `bidaudit run --full`: it makes every step stale, and the sensor `stale_work` then runs them all."""
    mark_everything_stale()


@dg.resource(config_schema={"home": dg.StringSource})
def _workspace(context: dg.InitResourceContext) -> Workspace:
    """The workspace at `home`."""
    workspace = Workspace(context.resource_config["home"])
    if context.run:
        sign_of_life(workspace, context.run.run_id)
    return workspace


def definitions_of(
    domains: Collection[Domain], home: str, assets: Sequence[dg.AssetSpec] = (), **automation: Any
) -> dg.Definitions:
    return dg.Definitions(
        assets=[mev_fetch, portal_fetch, *map(pipeline_of, domains), *assets],
        jobs=[FETCH_MEV, FETCH_PORTAL, *map(audit_job, domains), rebuild_everything],
        resources={"workspace": _workspace.configured({"home": home}), "io_manager": dg.mem_io_manager},
        executor=dg.in_process_executor,
        **automation,
    )
