"""Keys that stand once for a run of rows."""

from datetime import date

import pytest

from ingest.table import grid

MERGED = """tender,item,date,firm,won,price
T1,1,2020-01-31,Ash,1,5
,,,Elm,,6
,2,,Elm,1,7
,,,Ash,,8
,,,Subtotal,,26

T2,,2021-03-31,Ash,1,9
,,,Elm,,10
"""


@pytest.mark.parametrize("batch_cells", [grid.BATCH_CELLS, 16])
def test_blanks_are_asked_about_and_filled_within_their_tender(desk, monkeypatch, batch_cells):
    refusal = desk.add(MERGED)
    monkeypatch.setattr(grid, "BATCH_CELLS", batch_cells)
    assert "1 rejected" in desk.follow(refusal, "fill=tender --map fill=item --map fill=date").stdout
    first, second = date(2020, 1, 31), date(2021, 3, 31)
    assert desk.bids("price", "tender", "item", "date", "won") == [
        (5, "T1", "1", first, True),
        (6, "T1", "1", first, False),
        (7, "T1", "2", first, True),
        (8, "T1", "2", first, False),
        (9, "T2", None, second, True),
        (10, "T2", None, second, False),
    ]


def test_a_firm_that_heads_its_pay_items_gets_their_sum(desk):
    table = "tender,firm,price\n1,Ash,5\n1,,6\n1,Elm,3\n1,,9\n"
    desk.follow(desk.add(table, "--map lines=sum --map award=lowest"), "fill=firm")
    assert desk.bids("firm", "price", "won") == [("Ash", 11, True), ("Elm", 12, False)]


def test_losers_may_be_left_unnamed(desk):
    table = "tender,firm,won,price\n1,Ash,1,5\n1,,0,6\n1,,0,7\n2,Elm,1,5\n2,,0,8\n"
    assert "bids without a firm: 3" in desk.follow(desk.add(table), "fill=none").stdout


def test_a_winners_name_may_stand_on_another_firms_row(desk):
    desk.add("tender,firm,winner\n1,Ash,Elm\n1,Elm,\n2,Ash,Oak\n2,Oak,\n")
    assert desk.winners() == [("1", "Elm"), ("2", "Oak")]


def test_an_operator_that_heads_its_bidders_labels_them_all(desk):
    desk.follow(desk.add("operator,bidder\nAsh,a\n,b\nElm,c\n,d\n", kind="labels"), "fill=operator")
    assert desk.stored("raw.labels")["operator"].to_list() == ["Ash", "Ash", "Elm", "Elm"]
