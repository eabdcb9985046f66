"""OCDS, from files to published bids and flags."""

import pytest

from bidaudit import open_workspace
from tests.support.ocds import award, bid, process, written
from tests.support.pipeline import rows

PERIOD = {"tenderPeriod": {"startDate": "2020-01-01", "endDate": "2020-01-09"}, "procurementMethod": "open"}
BIDS = [bid("A", 1, id="slip", status="withdrawn"), bid("AB", 100), bid("C", 104), bid("BD", 104)]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """One market has an award in another file than its bids, and a table besides. The other has no losers."""
    home = tmp_path_factory.mktemp("home")
    warehouse = open_workspace(home)
    warehouse.add("tenders", written(home, [process(BIDS, [], tender=PERIOD)], "bids.json"), market="mixed")
    warehouse.add("tenders", written(home, [process([], [award("AB")])], "award.json"), market="mixed")
    (home / "table.csv").write_text("tender,firm,won,price\nt,C,1,5\nt,A,0,6\n")
    warehouse.add("tenders", home / "table.csv", market="mixed")
    unmatched = process([bid("A")], [award("Z")], tender=PERIOD)
    warehouse.add("tenders", written(home, [unmatched], "unmatched.json"), market="winners")
    return warehouse, warehouse.run()


def test_releases_of_several_files_join_the_panel_beside_a_table(built):
    warehouse, _ = built
    assert rows(
        warehouse, "select tender, firm, won, price from procurement.participations order by all"
    ) == [
        ("ocds-1", "A", True, 100),
        ("ocds-1", "B", True, None),
        ("ocds-1", "C", False, 104),
        ("ocds-1", "D", False, 104),
        ("t", "A", False, 6),
        ("t", "C", True, 5),
    ]


def test_an_entry_cites_the_file_that_it_came_in(built):
    query = "select distinct file, line from procurement.entries join quality.inputs using (input_id) order by all"
    assert rows(built[0], query) == [("bids.json", 1), ("table.csv", 2), ("table.csv", 3)]


def test_a_market_without_losers_is_held_back_and_still_has_its_flags(built):
    warehouse, unpublished = built
    assert list(unpublished) == ["winners"]
    assert "winners only" in unpublished["winners"]
    assert "winner_not_among_bids" in unpublished["winners"]
    assert "audits.red_flags shows R003" in unpublished["winners"]
    query = "select market, flag, subject from audits.red_flags where subject_kind = 'tender' order by all"
    assert rows(warehouse, query) == [
        ("mixed", "R003", "ocds-1"),
        ("mixed", "R028", "ocds-1"),
        ("winners", "R003", "ocds-1"),
    ]


def test_the_findings_say_how_often_a_flag_fires_and_what_another_lacks(built):
    warehouse, _ = built
    query = "select status, reason from audits.results where metric = 'flag_rate' and subject = 'R030'"
    assert rows(warehouse, query) == [
        ("missing_input", "the data does not give the deadline and the date of the winning bid")
    ]
    assert "identical prices (R028) in 1 of 2 tender-items" in " ".join(warehouse.findings()["mixed"])
