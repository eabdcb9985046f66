"""dbt in this process, on a parse that is cached for as long as the project does not change."""

import json
import tempfile
import threading
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from dbt.cli.main import dbtRunner, dbtRunnerResult
from dbt.contracts.graph.manifest import Manifest
from dbt.parser.manifest import extended_mashumuro_decoder
from platformdirs import user_cache_path

from warehouse import declared
from warehouse.code import DBT_PROJECT, code_version
from warehouse.steps import Step
from warehouse.task import private_database

_one_at_a_time = threading.Lock()  # dbt keeps its state in globals


def invoke(arguments: Sequence[str], folder: Path) -> dbtRunnerResult:
    """Run a dbt command against a task's database. It writes in that task's folder and nowhere else."""
    return _invoke([*arguments, "--no-write-json", "--no-populate-cache"], folder, _parsed())


def _invoke(arguments: Sequence[str], folder: Path, manifest: Manifest | None) -> dbtRunnerResult:
    options = {
        "--project-dir": DBT_PROJECT,
        "--profiles-dir": DBT_PROJECT,
        "--target-path": folder / "target",
        "--log-path": folder / "target",
        "--log-level": "none",
        "--log-level-file": "none",
        "--vars": json.dumps({"database": private_database(folder)}),
    }
    flags = [str(word) for option in options.items() for word in option]
    with _one_at_a_time:
        result = dbtRunner(manifest=manifest).invoke([*arguments, *flags, "--no-send-anonymous-usage-stats"])
    if result.exception:
        raise result.exception
    return result


@cache
def parse_folder() -> Path:
    key = "-".join((code_version("dbt_project/**/*"), version("dbt-core"), version("dbt-duckdb")))
    folder = user_cache_path("bidaudit", ensure_exists=True) / f"dbt-{key}"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            _invoke(["parse"], Path(scratch), None)
            try:
                Path(scratch, "target").rename(folder)
            except OSError:
                if not folder.exists():  # otherwise another process got there first
                    raise
    return folder


@cache
def _parsed() -> Manifest:
    packed = (parse_folder() / "partial_parse.msgpack").read_bytes()
    return Manifest.from_msgpack(packed, decoder=extended_mashumuro_decoder)


@cache
def manifest_json() -> dict[str, Any]:
    return json.loads((parse_folder() / "manifest.json").read_bytes())


def models_of(step: Step) -> list[str]:
    """The marts that a step writes and their ancestors, back to the tables that it reads."""
    given = {declared.tables()[name].model for name in step.reads}
    wanted = [declared.tables()[name].model for name in step.writes]
    found: set[str] = set()
    while wanted:
        model = wanted.pop()
        if model not in found | given:
            found.add(model)
            parents = manifest_json()["parent_map"][f"model.bidaudit.{model}"]
            wanted += [parent.rpartition(".")[2] for parent in parents if parent.startswith("model.")]
    return sorted(found)
