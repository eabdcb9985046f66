"""The Dagster instance inside a workspace, which the CLI and the UI share."""

from pathlib import Path

from warehouse.workspace import Workspace

_CONFIG = """\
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


def dagster_home(workspace: Workspace) -> Path:
    home = workspace.home / "dagster"
    config = home / "dagster.yaml"
    if not config.exists() or config.read_text() != _CONFIG:
        home.mkdir(parents=True, exist_ok=True)
        config.write_text(_CONFIG)
    return home
