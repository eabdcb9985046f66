"""What the Dagster webserver and daemon load, for the workspace at $BIDAUDIT_HOME."""

import os
from pathlib import Path

from orchestration.automation import daily_update, stale_work
from orchestration.jobs import definitions_of
from warehouse.domains import DOMAINS

home = Path(os.environ.get("BIDAUDIT_HOME", "bidaudit-home")).resolve()
defs = definitions_of(DOMAINS.values(), str(home), schedules=[daily_update(home)], sensors=[stale_work(home)])
