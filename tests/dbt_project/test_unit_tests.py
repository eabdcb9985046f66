"""dbt's own tests and docs, and the rules that all models follow."""

from assets.work.columns import model_columns
from assets.work.dbt import manifest_json
from tests.support.pipeline import cli
from warehouse.dbt_source import models_of
from warehouse.domains import DOMAINS


def test_dbt_tests_pass_on_the_demo_and_so_do_its_unit_tests(demo):
    tested = cli(demo.home, "dbt", "test")
    assert tested.exit_code == 0, [line for line in tested.stdout.splitlines() if "PASS" not in line]
    count = len(manifest_json()["unit_tests"]) + sum(
        n["resource_type"] == "test" for n in manifest_json()["nodes"].values()
    )
    assert tested.stdout.endswith(f"{count} passed, 0 failed\n")


def test_dbt_docs_carry_every_meaning_and_track_nobody(demo, tmp_path):
    assert cli(demo.home, "dbt", "docs", "--out", tmp_path / "docs.html").exit_code == 0
    page = (tmp_path / "docs.html").read_text()
    assert "UTC day on which the slot starts." in page
    assert '"send_anonymous_usage_stats": false' in page


def test_every_model_is_described_and_built_by_exactly_one_step():
    models = [node for node in manifest_json()["nodes"].values() if node["resource_type"] == "model"]
    built = [m for d in DOMAINS.values() for step in d.steps if step.kind == "build" for m in models_of(step)]
    assert sorted(built) == sorted(model["name"] for model in models)
    assert [model["name"] for model in models if not model["description"]] == []


def test_columns_are_traced_to_their_sources():
    sources = {column["name"]: column["sources"] for column in model_columns()["stg_mev__bids"]}
    assert sources["slot_offset_ms"] == [["raw.mev_bids", "slot"], ["raw.mev_bids", "timestamp_ms"]]
