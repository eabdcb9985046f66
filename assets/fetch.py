"""The one asset that uses the network. It is upstream of the raw tables, so a rebuild needs none."""

import logging
from datetime import date

import dagster as dg

from assets.keys import partitions_of
from assets.pipeline import Pipeline
from warehouse.domains.mev import MEV

log = logging.getLogger("bidaudit")


@dg.asset(
    key=["mev", "fetch"],
    group_name="mev_raw",
    kinds={"python"},
    partitions_def=partitions_of(MEV),
    backfill_policy=dg.BackfillPolicy.single_run(),
)
def fetch(context: dg.AssetExecutionContext, pipeline: dg.ResourceParam[Pipeline]) -> dg.MaterializeResult:
    """Asks the bid archive, each relay and a node for what the day still lacks, and takes it in."""
    from ingest.mev.update import fetch_day  # the HTTP client and the readers, which a mere run never needs

    if pipeline.workspace.manifest().simulated:
        return dg.MaterializeResult(metadata={"status": "nothing is fetched into a simulated workspace"})
    for day in context.partition_keys:
        log.info("Fetching %s", day)
        outcomes = fetch_day(pipeline.workspace, date.fromisoformat(day))
        records = [dg.TableRecord({k: v for k, v in vars(each).items() if k != "day"}) for each in outcomes]
        metadata = {
            "sources complete": sum(each.outcome == "complete" for each in outcomes),
            "outcomes": dg.MetadataValue.table(records),
        }
        context.add_asset_metadata(metadata, partition_key=day)
    pipeline.workspace.catch_up()
    return dg.MaterializeResult()
