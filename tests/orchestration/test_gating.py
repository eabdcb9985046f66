"""A damaged day is held back, and nothing gets round the gate."""

import shutil

import dagster as dg
import polars as pl
import pytest

from bidaudit import open_workspace
from orchestration.jobs import definitions_of
from tests.support.pipeline import add_day, cli, damage, rows, write_days
from tests.support.steward import dagster_of
from warehouse.domains.mev import MEV

DAMAGED = "2025-03-02"
PUBLISHED = "select distinct period_end::varchar from audits.results order by 1"


@pytest.fixture(scope="module")
def held(tmp_path_factory):
    days = write_days(tmp_path_factory.mktemp("files"), 3)
    warehouse = open_workspace(tmp_path_factory.mktemp("home"))
    for day, (bids, blocks) in days.items():
        add_day(warehouse, (damage(bids) if day == DAMAGED else bids, blocks))
    return warehouse, days, cli(warehouse.home, "run")


def test_the_day_is_held_back_with_its_reason_and_the_others_publish(held):
    warehouse, _, run = held
    assert run.exit_code == 1
    assert f"{DAMAGED} is held back" in run.stderr
    assert "mev-bids rows were rejected" in run.stderr
    assert rows(warehouse, PUBLISHED) == [("2025-03-01",), ("2025-03-03",)]
    assert rows(warehouse, f"select count(*) from mev.bids where day = '{DAMAGED}'") == [(0,)]
    assert rows(warehouse, "select distinct day::varchar, file from quality.rejected_rows") == [
        (DAMAGED, f"damaged-bids-{DAMAGED}.csv")
    ]
    [(faulty,)] = rows(warehouse, "select input_id from quality.inputs where file like 'damaged%'")
    assert f"bidaudit remove {faulty}" in cli(warehouse.home, "status").stdout
    assert (
        rows(
            warehouse, "from quality.partitions where rows_read != rows_kept + rows_duplicate + rows_rejected"
        )
        == []
    )


def test_dagster_shows_the_failed_check(held):
    warehouse, *_ = held
    with dagster_of(warehouse) as instance:
        key = dg.AssetCheckKey(dg.AssetKey(["mev", "raw_gate"]), "expectations")
        evaluation = instance.get_latest_asset_check_evaluation_record(key).evaluation
    assert not evaluation.passed
    assert DAMAGED in evaluation.description
    shown = {label.removeprefix("1. "): entry.value for label, entry in evaluation.metadata.items()}
    assert f"in damaged-bids-{DAMAGED}.csv, and the limit is 5.0%" in shown[DAMAGED]
    assert shown["mend it with"].startswith("bidaudit remove ")
    assert all("oops" in record.data["text"] for record in evaluation.metadata["1. rows"].records)


@pytest.mark.parametrize("asset", ["day_pairs", "publish"])
def test_materialising_one_asset_does_not_get_round_the_gate(held, asset):
    warehouse, *_ = held
    job = definitions_of([MEV], str(warehouse.home)).resolve_job_def("audit_mev")
    with dagster_of(warehouse) as instance:
        result = job.execute_in_process(
            instance=instance,
            partition_key=DAMAGED,
            asset_selection=[dg.AssetKey(["mev", asset])],
            raise_on_error=False,
        )
    [failure] = result.get_step_failure_events()
    assert "held back at mev_raw_gate" in failure.step_failure_data.user_failure_data.description
    assert (DAMAGED,) not in rows(warehouse, PUBLISHED)


def test_a_small_broken_file_cannot_hide_beside_a_whole_day(held, tmp_path):
    warehouse, days, _ = held
    copy = open_workspace(shutil.copytree(warehouse.home, tmp_path / "copy"))
    pl.read_csv(days["2025-03-03"][0], infer_schema=False).head(6).write_csv(tmp_path / "few.csv")
    copy.add("mev-bids", damage(tmp_path / "few.csv"))
    assert "2 of 6 mev-bids rows were rejected in damaged-few.csv" in copy.run()["2025-03-03"]


def test_the_last_good_version_stays_until_its_input_is_removed(held):
    warehouse, days, _ = held
    bids, _ = days["2025-03-03"]
    before = rows(warehouse, "from audits.results order by all")
    warehouse.add("mev-bids", damage(bids))
    assert list(warehouse.run()) == [DAMAGED, "2025-03-03"]
    assert rows(warehouse, "from audits.results order by all") == before

    assert cli(warehouse.home, "remove", bids).exit_code == 1
    assert rows(warehouse, PUBLISHED) == [("2025-03-01",)]
