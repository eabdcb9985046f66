"""Real tenders through the command line, against values computed independently of the project."""

import pytest

from bidaudit import open_workspace
from tests.support.pipeline import cli, rows

GARCIA = (
    "tender=Tender firm=Competitors won=Winner date=Date buyer=Site price=Bid_value "
    "anchor=Collusive_competitor_original"
)
MARKETS = {
    "japan": ("japan.csv", GARCIA),
    "petrobras": ("petrobras.csv", GARCIA),
    "brazil": (
        "brazil-items.csv.gz",
        "tender=COD_LICITACAO item=ID_ITEM firm=CNPJCPF_FORNECEDORES won=VENCEDOR",
    ),
    "armenia": ("ocds/armenia.json", ""),
}


@pytest.fixture(scope="module")
def warehouse(real_data, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    for market, (file, roles) in MARKETS.items():
        maps = [word for role in roles.split() for word in ("--map", role)]
        assert (
            cli(home, "add", "tenders", real_data / "procurement" / file, "--market", market, *maps).exit_code
            == 0
        )
    assert cli(home, "run").exit_code == 0
    return open_workspace(home)


@pytest.mark.parametrize(
    ("market", "metric", "value", "tolerance"),
    [
        ("japan", "firms", 1_665, 0),
        ("japan", "anchors", 145, 0),
        ("japan", "candidates", 916, 0),
        ("japan", "cobidders", 398, 0),
        ("japan", "exposed_firms", 665, 0),
        ("japan", "raw_auc", 0.829255, 5e-7),
        ("japan", "average_precision", 0.729360, 5e-7),
        ("japan", "volume_only_auc", 0.8006, 5e-5),
        ("japan", "within_stratum_auc", 0.528189, 5e-7),
        ("brazil", "firms", 1_852, 0),
        ("brazil", "participation_cv", 2.40, 5e-3),
    ],
)
def test_the_expected_values(warehouse, market, metric, value, tolerance):
    results = warehouse.results(market).filter(metric=metric, variant="default")
    found = results.filter(results["subject"].fill_null("frequent_loser") == "frequent_loser")["value"].item()
    assert found == pytest.approx(value, abs=tolerance)


def test_brazils_frequent_losers(warehouse):
    query = "select count(*), min(tenders_count) from procurement.firms where market = 'brazil' and is_frequent_loser"
    assert rows(warehouse, query) == [(215, 11)]
    # The independent values count the firms that bid only where nothing was awarded, too.
    counts = dict(warehouse.results("brazil").filter(variant="with_unawarded")["metric", "value"].rows())
    assert (counts["always_losers"], counts["frequent_losers"]) == (1_193, 227)


@pytest.mark.parametrize("market", MARKETS)
def test_every_audit_has_a_value_or_says_why_not(warehouse, market):
    results = warehouse.results(market)
    assert results.filter(status="ok")["value"].is_finite().all(ignore_nulls=False)
    assert results.filter(results["status"] != "ok")["reason"].null_count() == 0
    assert set(results["audit"]) == set(warehouse.results("japan")["audit"])


def test_armenias_unawarded_bids_make_no_losers(warehouse):
    query = (
        "select filter, rows_removed from procurement.funnel where market = 'armenia' and rows_removed > 0"
    )
    assert rows(warehouse, query) == [("no_award", 5)]
