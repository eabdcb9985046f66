"""What the Dagster webserver and daemon load, for the workspace at $BIDAUDIT_HOME."""

import os
from pathlib import Path

from assets.documentation import documented
from assets.specs import unpartitioned_specs
from orchestration.automation import daily_update, stale_work
from orchestration.jobs import definitions_of
from warehouse.domains import DOMAINS

_home = Path(os.environ.get("BIDAUDIT_HOME", "bidaudit-home")).resolve()
defs = definitions_of(
    DOMAINS.values(),
    str(_home),
    list(unpartitioned_specs()),
    schedules=[daily_update(_home)],
    sensors=[stale_work(_home)],
).map_asset_specs(func=documented)
