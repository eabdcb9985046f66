"""dbt's own unit tests, which need every model to exist, and the rules that all models follow."""

import pytest

from assets.work.columns import built_on_nothing, model_columns
from assets.work.dbt import manifest_json
from warehouse.dbt_source import models_of
from warehouse.domains import DOMAINS


@pytest.mark.parametrize("domain", DOMAINS.values(), ids=DOMAINS)
def test_unit_tests_pass(domain):
    with built_on_nothing(domain, "build", "--exclude-resource-type", "test") as (_, results):
        failures = [f"{r.node.name}: {r.message}" for r in results if r.status in ("fail", "error")]
    assert not failures, "\n".join(failures)
    assert any(r.node.resource_type == "unit_test" for r in results)


def test_every_model_is_described_and_built_by_exactly_one_step():
    models = [node for node in manifest_json()["nodes"].values() if node["resource_type"] == "model"]
    built = [m for d in DOMAINS.values() for step in d.steps if step.kind == "build" for m in models_of(step)]
    assert sorted(built) == sorted(model["name"] for model in models)
    assert [model["name"] for model in models if not model["description"]] == []


def test_columns_are_traced_to_their_sources():
    sources = {column["name"]: column["sources"] for column in model_columns()["stg_mev__bids"]}
    assert sources["slot_offset_ms"] == [["raw.mev_bids", "slot"], ["raw.mev_bids", "timestamp_ms"]]
