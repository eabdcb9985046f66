"""What the Dagster webserver and daemon load, for the workspace at $BIDAUDIT_HOME."""

import os
from datetime import timedelta
from pathlib import Path

import dagster as dg

from assets.columns import column_metadata
from assets.keys import step_key
from orchestration.automation import daily_update, stale_work
from orchestration.jobs import definitions_of
from warehouse.domains import DOMAINS
from warehouse.domains.mev import MEV

# A new MEV day is due every day. The other markets change only when someone adds to them.
_DAILY = dg.FreshnessPolicy.time_window(warn_window=timedelta(hours=30), fail_window=timedelta(hours=48))
_COLUMNS = column_metadata()


def _for_stewards(spec: dg.AssetSpec) -> dg.AssetSpec:
    if spec.key == step_key(MEV, MEV.publish):
        return spec.replace_attributes(freshness_policy=_DAILY)
    return spec.merge_attributes(metadata=_COLUMNS.get(spec.key, {}))


_home = Path(os.environ.get("BIDAUDIT_HOME", "bidaudit-home")).resolve()
defs = definitions_of(
    DOMAINS.values(), str(_home), schedules=[daily_update(_home)], sensors=[stale_work(_home)]
).map_asset_specs(func=_for_stewards)
