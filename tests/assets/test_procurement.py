"""Simulated procurement markets, from files to published tables."""

from types import SimpleNamespace

import polars as pl
import pytest
from numpy.random import default_rng
from polars.testing import assert_frame_equal

from analytics.simulate.procurement import Design, simulate_market
from bidaudit import open_workspace
from bidaudit.demo.portal import with_cnpjs, write_months
from tests.support.pipeline import rows
from tests.support.procurement import tables_of
from tests.support.tables import saved
from warehouse.workspace import Workspace

SETTINGS = '[procurement.markets.typed]\nfirm_grain = "raiz"\nmodalities = ["Pregão"]\n'
TYPED = """tender;cnpj;won;price;modality
1;04.740.714/0001-97;SIM;10,5;Pregão
1;4740714000197;NÃO;11;PREGÃO
1;90021382000122;NÃO;12;Pregão
1;-11;NÃO;13;Pregão
2;04740714000278;NÃO;7;Pregão
2;90024778000123;SIM;0;Pregão
3;-11;SIM;5;Pregão
4;90025108000121;SIM;5;Convite
"""
OVERLAP = "tender,firm,won,price,modality\n1,90021382000122,0,12,pregão\n1,04740714000197,1,10.5,pregão\n"
JOINT = """tender,bid,firm,won,price,status,firm_name
1,1,04.740.714/0001-97,1,100,,MARIA 111 444 777 35
1,1,11.222.333/0001-81,1,100,,
1,2,33.000.167/0001-01,0,130,,
1,3,7796507518,0,150,,
1,4,90021382000122,0,1,withdrawn,
"""
NAMELESS = "tender,won,price\n2,1,10\n2,0,12\n2,0,12\n"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Two months are run. Then one is replaced by a newer copy, and a third arrives."""
    folder = tmp_path_factory.mktemp("home")
    design = Design(
        losers=120, regulars=30, anchors=4, tenders=240, items_per_tender=2, buyers=3, groups=1, years=3
    )
    tenders, anchors, scores = map(with_cnpjs, simulate_market(default_rng(1), design))
    tenders = tenders.with_columns(date=pl.date(pl.col("date").dt.year(), 6, 15))
    warehouse = open_workspace(folder)
    (folder / "bidaudit.toml").write_text(SETTINGS, encoding="utf-8")

    kept, *_ = write_months(folder, tenders.filter(pl.col("date").dt.year() == 2012), srp_code="-99")
    [older] = write_months(folder, tenders.filter(pl.col("date").dt.year() == 2013).head(50), srp_code="-99")
    kept_id = warehouse.add("tenders", kept, market="federal").input_id
    warehouse.add("tenders", older, market="federal")
    assert warehouse.run() == {}
    before = Workspace(folder).manifest().records["procurement_inputs"]

    for path in write_months(folder, tenders.filter(pl.col("date").dt.year() > 2012)):
        warehouse.add("tenders", path, market="federal")
    warehouse.add("anchors", anchors.with_columns(pl.col("firm").cast(pl.Int64)), market="federal")
    warehouse.add("scores", scores.select("firm", "real"), market="federal")
    for name, text in {"typed.csv": TYPED, "overlap.csv": OVERLAP}.items():
        (folder / name).write_text(text, encoding="cp1252")
        warehouse.add("tenders", folder / name, market="typed")
    warehouse.add("anchors", pl.DataFrame({"firm": ["04740714000359", "90025255000100"]}), market="typed")
    for name, text in {"joint.csv": JOINT, "nameless.csv": NAMELESS}.items():
        warehouse.add("tenders", saved(folder, text, name), market="brought")
    assert warehouse.run() == {}
    expected = tables_of(
        tenders.drop("price", "item_group", "item_code"), anchors, scores.select("firm", "real")
    )
    return SimpleNamespace(warehouse=warehouse, before=before, kept=f"federal/{kept_id}", expected=expected)


def published(built, table, columns):
    return built.warehouse.sql(
        f"select {', '.join(columns)} from procurement.{table} where market = 'federal'"
    )


@pytest.mark.parametrize("table", ["firms", "anchors", "scores"])
def test_the_zips_give_the_frames_that_polars_makes_of_the_simulated_rows(built, table):
    expected = built.expected[table].drop("firm_name", strict=False)
    assert_frame_equal(published(built, table, expected.columns), expected, check_row_order=False)


def test_items_are_numbered_densely_and_keep_their_bidders_and_cells(built):
    columns = ["date", "buyer_id", "bidders", "cell_coarse", "cell_medium", "cell_strict"]
    items = published(built, "items", ["item_id", *columns])
    assert_frame_equal(items.select(columns), built.expected["items"].select(columns), check_row_order=False)
    assert items["item_id"].to_list() == list(range(items.height))
    assert (
        published(built, "entries", ["item_id", "firm_id"])
        .select(pl.struct(pl.all()))
        .to_series()
        .is_sorted()
    )
    used = dict(published(built, "cells", ["granularity", "used"]).rows())
    assert used == {"coarse": "year", "medium": "year x buyer", "strict": "year x buyer"}


def test_a_new_month_leaves_the_others_reduced_as_they_were(built):
    after = Workspace(built.warehouse.home).manifest().records["procurement_inputs"]
    assert [key for key, record in built.before.items() if after.get(key) == record] == [built.kept]


def test_a_users_screen_is_audited_beside_the_built_in_one(built):
    results = built.warehouse.results("federal").filter(metric="raw_auc", variant="default", status="ok")
    assert set(results["subject"]) == {"frequent_loser", "real"}


def test_typed_cnpjs_are_one_firm_per_raiz_across_files(built):
    query = "select tender, firm, won, price, bid_rows from procurement.participations where market = 'typed'"
    assert sorted(rows(built.warehouse, query)) == [
        ("1", "04740714", True, 10.5, 2),
        ("1", "90021382", False, 12, 1),
        ("2", "04740714", False, 7, 1),
        ("2", "90024778", True, None, 0),
    ]
    assert rows(
        built.warehouse, "select firm from procurement.firms where market = 'typed' and is_anchor"
    ) == [("04740714",)]
    assert rows(built.warehouse, "select firm from procurement.unmatched_anchors") == [("90025255",)]
    assert rows(built.warehouse, "select item_id from procurement.items where market = 'typed'") == [
        (0,),
        (1,),
    ]


def test_the_funnel_accounts_for_every_row(built):
    query = "select filter, rows_removed, rows_left from procurement.funnel where market = 'typed' and rows_removed > 0"
    assert rows(built.warehouse, query) == [
        ("other_modality", 1, 9),
        ("sentinel", 2, 7),
        ("repeated", 2, 5),
        ("higher_bid", 1, 4),
    ]


def test_a_joint_bid_counts_once_a_void_one_has_no_price_and_a_nameless_one_has(built):
    query = """
        select bidders, items.bids, winning_price, list(price order by price)
        from procurement.items join procurement.bids b using (market, item_id)
        where market = 'brought' group by item_id, bidders, items.bids, winning_price order by item_id
    """
    assert rows(built.warehouse, query) == [(5, 4, 100, [100, 130, 150]), (0, 3, 10, [10, 12, 12])]


def test_an_export_masks_cpfs_in_any_spelling(built, tmp_path):
    built.warehouse.export(tmp_path / "out", format="csv", tables=["procurement", "raw.tenders"])
    text = "".join(path.read_text(encoding="utf-8") for path in (tmp_path / "out").iterdir())
    assert "MARIA ***.444.777-**" in text
    assert "111 444" not in text
    assert "7796507518" not in text
