from datetime import date

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from analytics.audits.procurement.timing import TIMING, history_of
from analytics.screening.history import freeze
from analytics.simulate.procurement import simulate_market
from tests.support.procurement import frames_of, run

CUT, SCREEN = 2015, "frequent_loser"


def bids(years):
    row = st.tuples(st.sampled_from(years), st.integers(0, 5), st.sampled_from("ABCDEFGH"), st.booleans())
    return st.lists(row, min_size=1, max_size=25)


def frozen_firms(rows):
    """What the cut says of each firm that it scores, flags or pools, and its threshold."""
    tenders = pl.DataFrame(
        [(f"{year}-{tender}", firm, won, year and date(year, 12, 31)) for year, tender, firm, won in rows],
        schema=["tender", "firm", "won", "date"],
        orient="row",
    )
    frames = frames_of(tenders, pl.DataFrame({"firm": ["A"]}))
    frozen = freeze(history_of(frames), CUT)
    states = zip(frozen.score, frozen.is_always_loser, frozen.is_frequent_loser, strict=True)
    named = zip(frames["firms"]["firm"], states, strict=True)
    return {firm: state for firm, state in named if any(state)}, repr(frozen.threshold)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(bids([2013, 2014, CUT]), bids([2016, 2017]), bids([2016, 2020]), bids([None]))
def test_no_row_after_the_cut_reaches_the_score_the_pool_or_the_threshold(before, after, changed, undated):
    scores, threshold = frozen_firms(before + after)
    assert set(scores) == {firm for _, _, firm, _ in before}
    assert (scores, threshold) == frozen_firms(before + changed + undated)


@pytest.fixture(scope="module")
def market():
    return simulate_market(np.random.default_rng(0))


@pytest.fixture(scope="module")
def found(market):
    return run([TIMING], frames_of(*market))[0]


def firms_at(market, cut):
    """Each firm but the anchors, recounted from the bids."""
    is_anchor, year = pl.col("firm").is_in(market.anchors["firm"].implode()), pl.col("date").dt.year()
    met = pl.col("met")
    return (
        market.tenders.with_columns(met=is_anchor.any().over("tender", "item"))
        .filter(~is_anchor)
        .group_by("firm")
        .agg(
            entered=(year <= cut).sum(),
            had_won=(pl.col("won") & (year <= cut)).any(),
            cobidder=met.any() & ~pl.any("won"),
            before=(met & (year <= cut)).any(),
            after=(met & (year > cut)).any(),
            next_year=(met & (year == cut + 1)).any() & ~pl.any("won"),
        )
    )


SEEN, LOSER = pl.col("entered") > 0, ~pl.col("had_won")


@pytest.mark.parametrize(
    ("metric", "variant", "cut", "pool", "label"),
    [
        ("strict_auc", "default", CUT, SEEN & LOSER, "cobidder"),
        ("strict_auc", "with_entrants", CUT, LOSER, "cobidder"),
        ("strict_auc", "incumbents", CUT, SEEN, "cobidder"),
        ("strict_auc", "all_firms", CUT, True, "cobidder"),
        ("frozen_label_auc", "default", CUT, SEEN & LOSER, "after"),
        ("frozen_label_auc", "first_contact", CUT, SEEN & LOSER & ~pl.col("before"), "after"),
        ("frozen_label_auc", "retrospective", CUT, SEEN & LOSER, "before"),
        ("rolling_auc", "year=2014", 2013, SEEN & LOSER, "next_year"),
    ],
)
def test_each_design_equals_a_recount_from_the_bids(market, found, metric, variant, cut, pool, label):
    firms, finding = firms_at(market, cut).filter(pool), found[metric, variant, SCREEN]
    assert (finding.value, finding.n) == pytest.approx(
        (roc_auc_score(firms[label], firms["entered"]), firms.height)
    )


def test_cobidders_that_arrive_after_the_cut_are_counted(market, found):
    unseen = (firms_at(market, CUT).filter("cobidder")["entered"] == 0).mean()
    assert found["cut_year", "default", SCREEN].value == CUT
    assert found["unrankable_share", "default", SCREEN].value == pytest.approx(unseen)


def test_a_users_score_is_not_passed_off_as_frozen(found):
    (finding,) = (finding for finding in found.values() if finding.subject == "real")
    assert finding.status == "missing_input"
    assert "past date" in finding.reason


def test_a_cut_that_leaves_nothing_to_test_on_says_which_would(market):
    findings, _ = run([TIMING], frames_of(*market), cut_year=2017)
    assert "2012 to 2016" in findings["strict_auc", "default", SCREEN].reason
