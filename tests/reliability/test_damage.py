"""Files that are damaged, deleted or left over."""

import json
import os
import time

import pytest

from tests.support.pipeline import cli, snapshot
from warehouse.files import GRACE_S


def truncate(path):
    path.write_bytes(path.read_bytes()[:100])


def rot(path):
    """Flip a byte and leave no trace in the size or the time stamp."""
    stat, content = path.stat(), bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))


def file_of(warehouse, table):
    [path] = warehouse.home.glob(f"data/{table}/*/*.parquet")
    return path


def test_derived_files_and_the_catalog_are_rebuilt(warehouse, one_day):
    file_of(warehouse, "mev.panel").unlink()
    truncate(file_of(warehouse, "mev.operator_map"))
    query = cli(warehouse.home, "sql", "from mev.panel")
    assert (query.exit_code, "bidaudit run" in query.stderr) == (1, True)
    (warehouse.home / "warehouse.duckdb").unlink()
    assert warehouse.run() == {}
    assert snapshot(warehouse) == snapshot(one_day)


@pytest.mark.parametrize(("harm", "flags"), [(os.remove, ()), (rot, ("--full",))])
def test_a_lost_raw_file_is_named_and_adding_it_again_heals(warehouse, one_day, days, harm, flags):
    bids = days[0][0]
    harm(file_of(warehouse, "raw.mev_bids"))
    run = cli(warehouse.home, "run", *flags)
    assert run.exit_code == 1
    assert f"the stored copy of {bids.name} is damaged or gone" in run.stderr
    assert warehouse.add("mev-bids", bids).is_new
    assert warehouse.run() == {}
    assert snapshot(warehouse) == snapshot(one_day)


def test_superseded_files_go_after_their_grace_period_and_no_others(warehouse, one_day, days):
    def age_all_files():
        for path in warehouse.home.glob("data/*/*/*"):
            os.utime(path, (0, time.time() - GRACE_S - 60))

    superseded = file_of(warehouse, "mev.panel")
    age_all_files()
    warehouse.run(full=True)
    assert superseded.exists()
    age_all_files()
    warehouse.add("mev-blocks", days[1][1])
    assert not superseded.exists()
    assert snapshot(warehouse)["mev.bids"] == snapshot(one_day)["mev.bids"]


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        (None, "is gone, though its data is still there"),
        ("{", "is damaged"),
        (json.dumps({"format": 2, "inputs": []}), "format 2, and this bidaudit reads format 1"),
    ],
)
def test_a_manifest_that_cannot_be_read_is_refused_and_nothing_is_touched(warehouse, days, manifest, message):
    path = warehouse.home / "manifest.json"
    path.write_text(manifest) if manifest else path.unlink()
    before = sorted(warehouse.home.glob("data/*/*/*"))
    for words in (("run",), ("status",), ("add", "mev-bids", days[1][0])):
        refused = cli(warehouse.home, *words)
        assert (refused.exit_code, message in refused.stderr) == (1, True)
    assert sorted(warehouse.home.glob("data/*/*/*")) == before


def test_a_crashed_step_is_told_apart_and_tried_again(warehouse, one_day, monkeypatch):
    monkeypatch.setattr("expectations.judge.judge", lambda *_: 1 / 0)
    [reason] = warehouse.run(full=True).values()
    assert "crashed, which says nothing about the data: ZeroDivisionError" in reason
    assert warehouse.sql("select verdict, is_visible from quality.partitions").rows() == [("crashed", True)]
    monkeypatch.undo()
    assert warehouse.run() == {}
    assert snapshot(warehouse) == snapshot(one_day)
