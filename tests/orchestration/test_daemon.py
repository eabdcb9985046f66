"""`bidaudit ui` for real: the daemon catches up unattended, and the UI explains the warehouse."""

import random
import socket
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import dagster as dg
import pytest

from bidaudit import Warehouse, open_workspace
from orchestration.automation import follows_mev
from tests.support.browser import chromium, visit
from tests.support.mev_files import tiny_market
from tests.support.mev_servers import Sources, mev_servers
from tests.support.pipeline import FIRST_DAY, cli, damage, rows, write_days
from tests.support.steward import assert_true_colours, dagster_of, mishap
from warehouse.workspace import Workspace

FETCHED = datetime.now(UTC).date() - timedelta(2)
MISSED = FETCHED + timedelta(1)
HELD = FETCHED - timedelta(2)


class Served(NamedTuple):
    warehouse: Warehouse
    url: str
    sources: Sources
    files: list


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """A workspace with a held-back day and a failed fetch, whose sources stay down until a test brings them up."""
    folder = tmp_path_factory.mktemp("daemon")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with mev_servers(tiny_market(first=FETCHED, days=2)) as sources:
        warehouse = open_workspace(sources.configure(folder / "home", schedule="* * * * *", attempts=1))
        [(bids, _)] = write_days(folder, 1, first=HELD).values()
        warehouse.add("mev-bids", damage(bids))
        set_down(sources, True)
        assert cli(warehouse.home, "update", "--from", FETCHED, "--to", FETCHED).exit_code == 1
        command = [sys.executable, "-m", "bidaudit", "ui", "--home", warehouse.home, "--port", str(port)]
        with subprocess.Popen(command) as ui:
            try:
                wait_for(lambda: is_listening(port))
                yield Served(warehouse, f"http://127.0.0.1:{port}", sources, [bids])
            finally:
                ui.terminate()
        assert ui.returncode == 0


def set_down(sources, is_down):
    for service in sources.services.values():
        service.is_down = is_down


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def wait_for(condition):
    deadline = time.monotonic() + 400
    while not condition():
        assert time.monotonic() < deadline, "the daemon did not get there"
        time.sleep(1)


def assert_shown(url, pages):
    with chromium() as browser, visit(browser, "about:blank", width=1800, height=1100) as tab:
        for path, texts in pages.items():
            tab.page.goto(url + path)
            for text in texts:
                tab.page.get_by_text(text).first.wait_for(state="attached", timeout=60_000)


def test_the_ui_shows_lineage_columns_a_failed_fetch_and_why_a_day_is_held_back(served):
    assert_shown(
        served.url,
        {
            "/assets/mev/panel?view=lineage&lineageScope=upstream&lineageDepth=9": ("stg_mev__bids", "fetch"),
            "/assets/mev/panel": ("slot_offset_ms", "int_mev__books.highest"),
            "/assets/mev/raw_gate?view=checks": (
                f"{HELD} is held back",
                "the limit is 5.0%",
                "bidaudit remove",
                "oops",
            ),
            "/assets/mev/panel?view=partitions&status=FAILED": (str(HELD),),
            "/assets/mev/fetch?view=partitions&status=FAILED": (str(FETCHED),),
            "/locations/bidaudit/jobs/fetch_mev/runs": ("bidaudit update", "Failure"),
        },
    )


def test_the_daemon_makes_up_for_the_downtime_and_a_killed_run_and_the_day_recovers(served):
    warehouse, rng = served.warehouse, random.Random(0)
    mishap("remove", warehouse, served.files, rng)
    for action in ("add", "kill"):
        mishap(action, warehouse, served.files, rng)
    set_down(served.sources, False)

    published = f"select count(*) from quality.partitions where is_visible and day in ('{HELD}', '{MISSED}')"
    with dagster_of(warehouse) as instance:
        wait_for(lambda: rows(warehouse, published) == [(2,)] and is_idle(instance))
        assert_true_colours(warehouse, instance, is_settled=True)
    outcomes = f"select distinct outcome from quality.fetches where day = '{FETCHED}'"
    assert rows(warehouse, outcomes) == [("complete",)]
    assert_shown(
        served.url,
        {
            "/assets/mev/raw_gate?view=checks": ("No partition fails it",),
            "/assets/mev/panel?view=partitions&status=MATERIALIZED": (str(HELD), str(MISSED)),
            "/assets/mev/fetch?view=partitions&status=MATERIALIZED": (str(FETCHED),),
        },
    )


def is_idle(instance):
    """The sensor's last word was that nothing is stale, and no run has been under way since."""
    [sensor] = (state for state in instance.all_instigator_state() if state.instigator_name == "stale_work")
    ticks = [
        t
        for t in instance.get_ticks(sensor.instigator_origin_id, sensor.selector_id, limit=2)
        if t.skip_reason
    ]
    ends = [record.end_time for record in instance.get_run_records(dg.RunsFilter(job_name="audit_mev"))]
    return (
        ticks
        and ticks[0].skip_reason == "Nothing is stale."
        and all(end and end < ticks[0].timestamp for end in ends)
    )


def test_a_workspace_filled_by_hand_downloads_nothing(tmp_path, demo):
    assert follows_mev(Workspace(tmp_path))
    open_workspace(tmp_path).add("mev-bids", write_days(tmp_path, 1)[str(FIRST_DAY)][0])
    assert not follows_mev(Workspace(tmp_path))
    assert not follows_mev(Workspace(demo.home))
