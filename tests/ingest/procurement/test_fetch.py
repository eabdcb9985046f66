from datetime import date

import polars as pl
import pytest
from numpy.random import default_rng

from analytics.simulate.procurement import Design, simulate_market
from bidaudit.demo.portal import with_cnpjs, write_months
from ingest.procurement.fetch import fetch_portal
from tests.support.loopback import Reply, file_reply, serving
from warehouse.errors import Refused
from warehouse.workspace import Workspace

JANUARY, FEBRUARY, MARCH = (date(2013, month, 1) for month in (1, 2, 3))


@pytest.fixture(scope="module")
def zips(tmp_path_factory):
    tenders = simulate_market(default_rng(0), Design(losers=50, regulars=20, tenders=600)).tenders
    quarter = with_cnpjs(tenders).filter(pl.col("date").is_between(JANUARY, date(2013, 3, 31)))
    return {
        f"/{path.name}": path.read_bytes() for path in write_months(tmp_path_factory.mktemp("zips"), quarter)
    }


def workspace_at(home, server, pause_s=0):
    (home / "bidaudit.toml").write_text(
        f'[procurement]\nportal_url = "{server.url}"\nportal_pause_s = {pause_s}\n'
        "[update]\nattempts = 2\nbackoff_s = 0\n"
    )
    return Workspace(home)


def months_held(workspace):
    return sorted(receipt.edition.removeprefix("portal:") for receipt in workspace.manifest().inputs.values())


def test_months_are_fetched_apart_and_once(zips, tmp_path):
    with serving(lambda request: file_reply(request, zips[request.path])) as server:
        workspace = workspace_at(tmp_path, server, pause_s=0.6)
        assert fetch_portal(workspace, date(2013, 2, 20), MARCH, "federal") == {}
        assert fetch_portal(workspace, last=MARCH, market="federal") == {}
    assert [request.path[1:7] for request in server.requests] == ["201302", "201303", "201301"]
    assert server.requests[1].at - server.requests[0].at > 0.3
    assert months_held(workspace) == ["2013-01", "2013-02", "2013-03"]
    assert not list(tmp_path.glob("downloads/*.zip"))


def test_a_month_cut_short_at_the_source_does_not_stop_the_others(zips, tmp_path):
    served = zips | {"/201302_Licitacoes.zip": zips["/201302_Licitacoes.zip"][:500]}
    with serving(lambda request: file_reply(request, served[request.path])) as server:
        workspace = workspace_at(tmp_path, server)
        [(month, reason)] = fetch_portal(workspace, JANUARY, MARCH).items()
    assert month == FEBRUARY and "not a whole zip" in reason
    assert months_held(workspace) == ["2013-01", "2013-03"]


def test_a_block_ends_the_asking(zips, tmp_path):
    with serving(
        lambda r: file_reply(r, zips[r.path]) if "201301" in r.path else Reply(status=405)
    ) as server:
        lacking = fetch_portal(workspace_at(tmp_path, server), JANUARY, MARCH)
    assert list(lacking) == [FEBRUARY, MARCH] and "portal_pause_s" in lacking[MARCH]
    assert len(server.requests) == 2


def test_a_range_outside_the_series_is_refused(tmp_path):
    with (
        serving(lambda request: Reply(status=403)) as server,
        pytest.raises(Refused, match="2013-01 to 2024-04"),
    ):
        fetch_portal(workspace_at(tmp_path, server), date(2024, 5, 1), date(2025, 1, 1))
    assert not server.requests
