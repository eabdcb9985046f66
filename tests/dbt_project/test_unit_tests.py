"""dbt's own unit tests, which need every model to exist, and the rules that all models follow."""

import pytest

from assets.work.dbt import invoke, manifest_json, models_of
from warehouse import declared
from warehouse.domains import DOMAINS
from warehouse.plan import Unit
from warehouse.settings import Settings
from warehouse.steps import Step, own
from warehouse.task import Piece, Task
from warehouse.workspace import Workspace


@pytest.mark.parametrize("domain", DOMAINS.values(), ids=DOMAINS)
def test_unit_tests_pass(domain, tmp_path):
    raw = [name for name in declared.tables() if name.startswith("raw.")]
    piece = Piece(Unit("2025-03-01", None, ""), {name: [] for name in raw}, (None, None), [])
    params = Settings().params(domain.name, "any")
    task = Task(Workspace(tmp_path), domain, Step("all", "build", own(*raw)), (piece,), params)
    models = [model for step in domain.steps if step.kind == "build" for model in models_of(step)]
    with task.database() as (_, path):
        results = invoke(["build", "--select", *models, "--exclude-resource-type", "test"], path).result
    failures = [f"{r.node.name}: {r.message}" for r in results if r.status in ("fail", "error")]
    assert not failures, "\n".join(failures)
    assert any(r.node.resource_type == "unit_test" for r in results)


def test_every_model_is_described_and_built_by_exactly_one_step():
    models = [node for node in manifest_json()["nodes"].values() if node["resource_type"] == "model"]
    built = [m for d in DOMAINS.values() for step in d.steps if step.kind == "build" for m in models_of(step)]
    assert sorted(built) == sorted(model["name"] for model in models)
    assert [model["name"] for model in models if not model["description"]] == []
