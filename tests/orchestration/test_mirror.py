"""Whatever happens to a workspace, Dagster shows what `status` says. BIDAUDIT_HISTORIES sets how many are tried."""

import os
import random

import dagster as dg
import pytest

from bidaudit import open_workspace
from orchestration.automation import next_run
from orchestration.jobs import definitions_of
from tests.support.pipeline import damage, rows, write_days
from tests.support.steward import assert_true_colours, colours, dagster_of, killed_during, mishap
from warehouse.domains import DOMAINS
from warehouse.domains.mev import MEV
from warehouse.workspace import Workspace

HISTORIES = int(os.environ.get("BIDAUDIT_HISTORIES", "1"))


@pytest.fixture(scope="module")
def days(tmp_path_factory):
    """The first and the third of three days, so that there is a gap."""
    first, _, third = write_days(tmp_path_factory.mktemp("files"), 3).values()
    return [first[0], third[0]]


def launch(warehouse, instance, tags, selection=None):
    job = definitions_of([MEV], str(warehouse.home)).resolve_job_def("audit_mev")
    return job.execute_in_process(
        instance=instance, tags=tags, asset_selection=selection, raise_on_error=False
    )


def backfill(warehouse, instance):
    if listed := instance.get_dynamic_partitions("mev_days"):
        ends = {
            "dagster/asset_partition_range_start": listed[0],
            "dagster/asset_partition_range_end": listed[-1],
        }
        return launch(warehouse, instance, ends)
    return None


def tick(warehouse, instance):
    return next_run(instance, Workspace(warehouse.home))


@pytest.mark.parametrize("seed", range(HISTORIES))
def test_colours_equal_status_through_any_history(seed, days, tmp_path):
    rng, warehouse = random.Random(seed), open_workspace(tmp_path / "home")
    warehouse.add("mev-bids", days[0])
    actions = ["add", "damage", "remove", "backfill", "kill", "run"]
    rng.shuffle(actions)
    with dagster_of(warehouse) as instance:
        for action in actions + rng.choices(actions, k=min(seed, 6)):
            backfill(warehouse, instance) if action == "backfill" else mishap(action, warehouse, days, rng)
            tick(warehouse, instance)
            assert_true_colours(warehouse, instance, is_settled=False)
        while isinstance(request := tick(warehouse, instance), dg.RunRequest):
            launch(warehouse, instance, request.tags, request.asset_selection)
        assert request.skip_message == "Nothing is stale."
        assert_true_colours(warehouse, instance, is_settled=True)


def test_one_run_with_a_sound_day_a_gap_and_a_damaged_day(days, tmp_path):
    warehouse = open_workspace(tmp_path)
    warehouse.add("mev-bids", days[0])
    faulty = warehouse.add("mev-bids", damaged := damage(days[1]))
    with dagster_of(warehouse) as instance:
        assert isinstance(tick(warehouse, instance), dg.RunRequest)
        [added] = instance.fetch_materializations(dg.AssetKey(["raw", "mev_bids"]), limit=1).records
        assert added.asset_materialization.metadata["files"].value == f"{damaged.name} ({faulty.input_id})"

        assert not backfill(warehouse, instance).success
        shown = colours(instance, MEV)
        assert {day: shown[day]["panel"] for day in shown} == {
            "2025-03-01": "green",
            "2025-03-02": "grey",
            "2025-03-03": "red",
        }
        assert_true_colours(warehouse, instance, is_settled=True)
        [audited] = instance.fetch_materializations(dg.AssetKey(["mev", "day_pairs"]), limit=1).records
        [(fingerprint,)] = rows(
            warehouse, "select fingerprint from audits.provenance where step = 'mev_day_pairs'"
        )
        assert audited.asset_materialization.tags["dagster/data_version"] == fingerprint
        assert audited.asset_materialization.metadata["finding 1"].value.endswith(".")

        warehouse.remove(faulty.input_id)
        assert list(colours(instance, MEV)) == ["2025-03-01"]
        gate = dg.AssetCheckKey(dg.AssetKey(["mev", "raw_gate"]), "expectations")
        assert instance.get_latest_asset_check_evaluation_record(gate).evaluation.passed
        assert instance.get_run_by_id(backfill(warehouse, instance).run_id).tags["rebuilt"] == "nothing"

        warehouse.remove(days[0])
        assert instance.get_latest_materialization_event(dg.AssetKey(["mev", "day_pairs"])) is None
        assert instance.get_latest_materialization_event(dg.AssetKey(["audits", "results"])) is None
        warehouse.add("mev-bids", days[0])
        assert isinstance(tick(warehouse, instance), dg.RunRequest)


def test_killed_runs_block_nothing_and_are_filed_under_their_job_and_command(days, tmp_path):
    warehouse = open_workspace(tmp_path)
    warehouse.add("mev-bids", days[0])
    for _ in range(2):
        killed_during(warehouse, "mev_raw_gate")
    with dagster_of(warehouse) as instance:
        assert isinstance(tick(warehouse, instance), dg.RunRequest)
        runs = instance.get_runs(
            dg.RunsFilter(job_name="audit_mev", tags={".dagster/repository": "__repository__@bidaudit"})
        )
        assert [(run.status.name, run.tags["command"]) for run in runs] == [
            ("FAILURE", "bidaudit run --full")
        ] * 2
        assert_true_colours(warehouse, instance, is_settled=False)


def test_every_market_of_the_demo_is_green(demo):
    with dagster_of(demo) as instance:
        for domain in DOMAINS.values():
            assert_true_colours(demo, instance, domain, is_settled=True)
        fresh = dg.AssetCheckKey(dg.AssetKey(["mev", "publish"]), "is_fresh")
        assert not instance.get_latest_asset_check_evaluation_record(
            fresh
        ).evaluation.passed  # Its days are old.
