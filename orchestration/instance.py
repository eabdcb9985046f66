"""The Dagster instance inside a workspace, which the CLI and the UI share."""

import os
from pathlib import Path

from warehouse.workspace import Workspace

LOCATION = "bidaudit"
_INSTANCE = """\
telemetry:
  enabled: false
nux:
  enabled: false
concurrency:
  runs:
    max_concurrent_runs: 2
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
"""
_CODE = f"""\
load_from:
  - python_module:
      module_name: orchestration.definitions
      location_name: {LOCATION}
"""


def dagster_home(workspace: Workspace) -> Path:
    """The instance's folder. Its two configuration files are written once, and are then the user's."""
    home = workspace.home / "dagster"
    home.mkdir(parents=True, exist_ok=True)
    for name, text in (("dagster.yaml", _INSTANCE), ("workspace.yaml", _CODE)):
        if not (home / name).exists():
            draft = home / f"{name}.{os.getpid()}"
            draft.write_text(text)
            draft.replace(home / name)
    return home
