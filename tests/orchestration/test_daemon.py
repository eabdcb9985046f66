"""`bidaudit ui` for real: the daemon catches up unattended, and the UI explains the warehouse."""

import socket
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta

import pytest

from bidaudit import open_workspace
from orchestration.automation import follows_mev
from tests.support.browser import chromium, visit
from tests.support.mev_files import tiny_market
from tests.support.mev_servers import mev_servers
from tests.support.pipeline import FIRST_DAY, cli, damage, rows, write_days
from warehouse.workspace import Workspace

FETCHED = datetime.now(UTC).date() - timedelta(3)
MISSED = FETCHED + timedelta(1)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("daemon")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with mev_servers(tiny_market(first=FETCHED, days=3)) as sources:
        warehouse = open_workspace(sources.configure(folder / "home", schedule="* * * * *"))
        warehouse.add("mev-bids", damage(write_days(folder, 1)[str(FIRST_DAY)][0]))
        assert cli(warehouse.home, "update", "--from", FETCHED, "--to", FETCHED).exit_code == 1
        command = [sys.executable, "-m", "bidaudit", "ui", "--home", warehouse.home, "--port", str(port)]
        with subprocess.Popen(command) as ui:
            try:
                yield warehouse, f"http://127.0.0.1:{port}"
            finally:
                ui.terminate()
        assert ui.returncode == 0


def test_a_scheduled_tick_brings_in_the_days_that_were_missed(served):
    warehouse, _ = served
    audited = (
        f"select count(*) from audits.results where period_start = '{MISSED}' and metric = 'hhi_delivered'"
    )
    deadline = time.monotonic() + 400
    while rows(warehouse, f"{audited} and status = 'ok'") == [(0,)]:
        assert time.monotonic() < deadline, "the daemon published nothing"
        time.sleep(2)
    assert rows(warehouse, f"select distinct outcome from quality.fetches where day = '{MISSED}'") == [
        ("complete",)
    ]


def test_the_ui_shows_lineage_columns_runs_and_why_a_day_is_held_back(served):
    _, url = served
    pages = {
        "/assets/mev/panel?view=lineage&lineageScope=upstream&lineageDepth=5": (
            "stg_mev__bids",
            "raw_gate",
            "fetch",
        ),
        "/assets/mev/panel": ("slot_offset_ms", "int_mev__timely_bids.value_wei"),
        "/assets/mev/raw_gate?view=checks": (
            f"{FIRST_DAY} is held back",
            "expect_column_values_to_be_between",
        ),
        "/runs": (str(FIRST_DAY),),
    }
    with chromium() as browser:
        for path, texts in pages.items():
            with visit(browser, url + path, width=1800, height=1100) as tab:
                for text in texts:
                    tab.page.get_by_text(text).first.wait_for(state="attached", timeout=60_000)


def test_a_workspace_filled_by_hand_downloads_nothing(tmp_path, demo):
    assert follows_mev(Workspace(tmp_path))
    open_workspace(tmp_path).add("mev-bids", write_days(tmp_path, 1)[str(FIRST_DAY)][0])
    assert not follows_mev(Workspace(tmp_path))
    assert not follows_mev(Workspace(demo.home))
