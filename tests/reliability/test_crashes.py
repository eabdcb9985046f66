"""Kill -9 at seeded moments. BIDAUDIT_KILLS sets how many in all."""

import os
import random
import resource
import shutil
import signal
import sys
import time
import traceback
from datetime import timedelta

import pytest

from bidaudit import open_workspace
from tests.support.mev_files import tiny_market
from tests.support.mev_servers import mev_servers
from tests.support.pipeline import FIRST_DAY, add_day, cli, snapshot
from tests.support.processes import PROCESSES

KILLS = int(os.environ.get("BIDAUDIT_KILLS", "6"))
TRACEBACK = 99
NOTES = ("quality.fetches", "quality.inputs", "quality.partitions", "raw.mev_fetches")


def command(home, words, largest_file=None):
    if largest_file:
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    try:
        status = cli(home, *words).exit_code
    except Exception:
        traceback.print_exc()
        status = TRACEBACK
    sys.exit(status)


def start(*arguments):
    process = PROCESSES.Process(target=command, args=arguments)
    process.start()
    return process


def exit_code(process):
    process.join()
    return process.exitcode


def copy_of(warehouse, home):
    copy = open_workspace(shutil.copytree(warehouse.home, home))
    copy.connect().close()
    return copy


@pytest.fixture(params=["add", "run", "update"])
def words(request, warehouse, days):
    if request.param == "add":
        yield "add", "mev-bids", days[1][0]
    elif request.param == "run":
        add_day(warehouse, days[1])
        yield ("run",)
    else:
        day = FIRST_DAY + timedelta(9)
        with mev_servers(tiny_market(first=day)) as sources:
            sources.configure(warehouse.home)
            yield "update", "--from", day, "--to", day


def test_a_killed_command_leaves_a_whole_warehouse_and_heals(warehouse, words, tmp_path):
    undisturbed = copy_of(warehouse, tmp_path / "undisturbed")
    process, began = start(undisturbed.home, words), time.monotonic()
    assert exit_code(process) == 0
    duration = time.monotonic() - began
    whole = [snapshot(each, leaving_out=NOTES) for each in (warehouse, undisturbed)]
    undisturbed.run()
    healed = snapshot(undisturbed)

    moments, kills = random.Random(words[0]), 0
    while kills < KILLS / 3:
        victim = copy_of(warehouse, tmp_path / "victim")
        process = start(victim.home, words)
        time.sleep(moments.uniform(0, duration))
        process.kill()
        if exit_code(process) == -signal.SIGKILL:
            kills += 1
            assert snapshot(victim, leaving_out=NOTES) in whole
            assert cli(victim.home, *words).exit_code == 0
            assert victim.run() == {}
            assert snapshot(victim) == healed
        shutil.rmtree(victim.home)


@pytest.mark.parametrize("largest_file", [2_000, 40_000, 300_000])
def test_writes_that_fail_as_on_a_full_disk_lose_nothing(warehouse, days, largest_file):
    before = snapshot(warehouse, leaving_out=NOTES)
    add = ("add", "mev-bids", days[1][0])
    assert exit_code(start(warehouse.home, add, largest_file)) == 1
    assert cli(warehouse.home, *add).exit_code == 0
    assert exit_code(start(warehouse.home, ("run",), largest_file)) == 1
    assert snapshot(warehouse, leaving_out=NOTES) == before
    assert warehouse.run() == {}
    assert len(snapshot(warehouse)["mev.panel"]) > len(before["mev.panel"])


def test_writers_at_once_take_turns(warehouse, days, tmp_path):
    alone = copy_of(warehouse, tmp_path / "alone")
    add_day(alone, days[1])
    alone.run()
    commands = [
        ("run", "--full"),
        ("add", "mev-bids", days[1][0]),
        ("add", "mev-blocks", days[1][1]),
        ("run",),
    ]
    assert [exit_code(process) for process in [start(warehouse.home, words) for words in commands]] == [0] * 4
    warehouse.run()
    assert snapshot(warehouse) == snapshot(alone)
