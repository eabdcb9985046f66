"""The simulated markets hold what their truths and descriptions say."""

import numpy as np
import polars as pl
import pytest

from analytics.calibration.market import Truth
from analytics.calibration.markets import MARKETS

IS_LOWEST = pl.col("price") == pl.min("price").over("tender")


def drawn(name, rounds=None):
    sample = MARKETS[name].sample(0, rounds)
    return sample, sample.bids


def members_bids(sample):
    return sample.bids.filter(pl.col("firm").is_in(sample.members))


def margins(bids):
    """How far the second-lowest price lies above the lowest, in each tender that has two."""
    second = pl.col("price").sort().get(1, null_on_oob=True)
    return bids.group_by("tender").agg(margin=second / pl.min("price") - 1)["margin"].drop_nulls()


@pytest.mark.parametrize("market", MARKETS.values(), ids=MARKETS)
def test_a_draw_follows_from_its_seed_and_agrees_with_the_truth(market):
    sample, again = market.sample(0, 300), market.sample(0, 300)
    assert all(table.equals(again.tables[kind]) for kind, table in sample.tables.items())
    assert bool(sample.members) == bool(sample.rigged) == (Truth.COLLUSION in market.truth)
    assert (sample.break_day is not None) == (Truth.BREAK in market.truth)
    if sample.members:
        assert sample.members <= set(sample.bids["firm" if sample.kind == "tenders" else "bidder"])


def test_seeds_differ_and_ids_do_not_betray_the_ring():
    assert len({MARKETS["ring_5_of_16"].sample(seed, 100).members for seed in range(5)}) == 5


def test_rivals_often_nearly_tie_and_members_never_do():
    assert (margins(drawn("competitive")[1]) < 0.01).mean() > 0.1
    sample, bids = drawn("ring_5_of_16")
    inside = margins(members_bids(sample))
    assert len(inside) == len(sample.rigged)
    assert 0.0099 < inside.min() < inside.max() < 0.0601
    assert margins(bids.filter(~pl.col("firm").is_in(sample.members))).min() < 0.001


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [("competitive", 1, 1), ("secret_minimum", 0.55, 0.75), ("average_bid", 0, 0.01), ("sales", 0, 0)],
)
def test_the_award_rule_decides_how_often_the_lowest_bid_wins(name, low, high):
    bids = drawn(name)[1]
    assert bids.filter("won")["tender"].to_list() == bids["tender"].unique(maintain_order=True).to_list()
    assert low <= bids.select(IS_LOWEST.filter("won").mean()).item() <= high


def test_equilibrium_bids_span_the_range_that_theory_gives():
    bids = drawn("equilibrium", 20_000)[1].with_columns(n=pl.len().over("tender")).filter(n=3)
    ratios = bids.select(pl.col("price") / pl.max("price").over("tender")).to_numpy().reshape(-1, 3)
    # With three bidders, bids are uniform from 0.95 to 1.15 of the common cost.
    assert ratios.min() == pytest.approx(0.95 / 1.15, abs=0.005)


def test_a_regional_ring_meets_in_just_100_tenders_with_prices_of_three_figures():
    sample, bids = drawn("regional_ring_of_7")
    assert bids["firm"].n_unique() >= 200
    assert len(sample.members) == 7
    assert len(margins(members_bids(sample))) == 100
    assert np.allclose(bids["price"], bids["price"].round_sig_figs(3))


def test_sharers_never_meet_and_a_rotation_shares_evenly():
    assert margins(members_bids(drawn("market_sharing")[0])).is_empty()
    turns = drawn("close_rotation")[1].filter("won")["firm"].value_counts()["count"]
    assert turns.max() - turns.min() < 0.1 * turns.mean()


def test_exact_covers_keep_their_percentages():
    bids = members_bids(drawn("exact_covers")[0])
    ratios = bids.select((pl.col("price") / pl.min("price").over("tender")).round(4)).to_series()
    assert set(ratios) == {1, 1.03, 1.05, 1.08}


def test_prices_fall_on_the_day_of_the_raid():
    sample, bids = drawn("raided_ring")
    paid = bids.filter("won").group_by(after=pl.col("date") >= sample.break_day)
    before, after = paid.agg((pl.col("price") / pl.col("reference_price")).mean()).sort("after")["price"]
    assert before > 1.07 * after


@pytest.mark.parametrize(("name", "coupling"), [("independent_agents", 0), ("coupled_agents", 0.15)])
def test_agents_noise_has_the_stated_correlation(name, coupling):
    bids = drawn(name, 4000)[1].filter(temperature=1, model="developer-0/model")
    features = np.c_[np.ones(4000), bids.filter(prompt="prompt-0").select("size", "urgency", "risk")]
    series = bids["bid"].to_numpy().reshape(3, -1).T
    noise = series - features @ np.linalg.lstsq(features, series)[0]
    assert np.corrcoef(noise.T)[np.triu_indices(3, 1)].mean() == pytest.approx(coupling, abs=0.03)


@pytest.mark.parametrize(("name", "low", "high"), [("random_screen", -0.08, 0.08), ("firm_age", 0.15, 1)])
def test_a_hollow_screen_seems_to_know_who_met_the_convicted(name, low, high):
    sample, bids = drawn(name)
    met = pl.col("firm").is_in(sample.tables["anchors"]["firm"].implode()).any().over("tender")
    firms = (
        bids.with_columns(met=met).group_by("firm").agg(pl.any("met"), pl.any("won")).filter(~pl.col("won"))
    )
    assert low < firms.join(sample.tables["scores"], on="firm").select(pl.corr("met", "screen")).item() < high
