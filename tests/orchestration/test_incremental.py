"""Whatever the order of arrival, the warehouse ends up the same, and only what is stale is recomputed."""

import shutil

import polars as pl
import pytest

from bidaudit import open_workspace
from tests.support.pipeline import add_day, rows, snapshot, write_days
from warehouse.workspace import Workspace


@pytest.fixture(scope="module")
def days(tmp_path_factory):
    return write_days(tmp_path_factory.mktemp("files"), 4)


def new_warehouse(home):
    home.mkdir(exist_ok=True)
    (home / "bidaudit.toml").write_text("[mev]\nwindow_days = 2\n")
    return open_workspace(home)


@pytest.fixture(scope="module")
def whole(days, tmp_path_factory):
    warehouse = new_warehouse(tmp_path_factory.mktemp("whole"))
    for files in days.values():
        add_day(warehouse, files)
    assert warehouse.run(full=True) == {}
    return warehouse


def copy_of(warehouse, tmp_path):
    return open_workspace(shutil.copytree(warehouse.home, tmp_path / "it's a cópia [1]"))


def recomputed(warehouse, action):
    """The days on which each step wrote anything new."""
    before = Workspace(warehouse.home).manifest().records
    action()
    after = Workspace(warehouse.home).manifest().records
    return {
        step.removeprefix("mev_"): [
            day[-1] for day in sorted(records) if records[day] != before[step].get(day)
        ]
        for step, records in after.items()
        if step.startswith("mev_")
    }


def test_days_added_shuffled_and_twice_give_the_rows_of_a_full_run(days, whole, tmp_path):
    warehouse = new_warehouse(tmp_path)
    for day in ("2025-03-04", "2025-03-01", "2025-03-03"):
        add_day(warehouse, days[day])
    warehouse.run()
    assert not warehouse.add("mev-bids", days["2025-03-01"][0]).is_new

    add_day(warehouse, days["2025-03-02"])
    steps = recomputed(warehouse, warehouse.run)
    assert steps["panels"] == steps["day_pairs"] == steps["day_market"] == ["2"]
    assert steps["window_pairs"] == steps["window_market"] == ["2", "3"]
    assert snapshot(warehouse) == snapshot(whole)
    assert rows(whole, "select count(*) from audits.results where status = 'ok'") > [(100,)]


def test_a_label_rereads_no_bids_and_its_removal_leaves_nothing(whole, tmp_path):
    warehouse = copy_of(whole, tmp_path)
    assert snapshot(warehouse) == snapshot(whole)
    assert not any(recomputed(warehouse, warehouse.run).values())

    [(key,)] = rows(warehouse, "select min(builder_pubkey) from mev.operators")
    label = pl.DataFrame({"builder_pubkey": [key], "operator": ["Acme"], "valid_from": ["2025-03-04"]})
    added = warehouse.add("labels", label)
    steps = recomputed(warehouse, warehouse.run)
    assert steps["panels"] == steps["day_pairs"] == steps["window_pairs"] == []
    assert steps["day_market"] == steps["window_market"] == ["4"]
    assert rows(warehouse, f"select operator from mev.operators where builder_pubkey = '{key}'") == [
        ("Acme",)
    ]

    warehouse.remove(added.input_id)
    assert snapshot(warehouse) == snapshot(whole)


def test_a_days_bids_may_come_in_overlapping_files(days, whole, tmp_path):
    warehouse = copy_of(whole, tmp_path)
    warehouse.add("mev-bids", pl.read_csv(days["2025-03-04"][0], infer_schema=False).head(50))
    assert recomputed(warehouse, warehouse.run)["day_pairs"] == []
    for query in ("select count(*) from mev.bids", "from audits.results order by all"):
        assert rows(warehouse, query) == rows(whole, query)
    tally = "select rows_read, rows_kept, rows_duplicate from quality.partitions where day = '2025-03-04'"
    [(read, kept, duplicate)] = rows(whole, tally)
    assert rows(warehouse, tally) == [(read + 50, kept, duplicate + 50)]
