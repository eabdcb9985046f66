"""The trace identical_bids: equal prices, or one fixed ratio, past what rounding and price lists explain."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from scipy.special import bdtrc

from analytics.arrays import Floats, Ints
from analytics.leads.evidence import ALPHA, SHARES, Evidence
from analytics.leads.groups import linked
from analytics.leads.market import Market
from analytics.leads.meetings import Meetings

MIN_REPEATS = 5
SAME_RATIO = 1e-4
ROUND_FIGURES = 3
RARER_ELSEWHERE = 20


def equal_prices(market: Market, pairs: Meetings) -> Iterator[Evidence]:
    """Pairs that tie more often than if each contest's prices were dealt among its bidders at random.

    It is strong only if they also tie for the best price, where either could have won with a cent, and if the
    market's other bidders hardly ever tie: a floor or a catalogue would catch those too.
    """
    ties = _particular_ties(market)
    chance = np.bincount(ties["contest"], ties["tied"] - 1, market.contests.height)
    chance = chance / np.maximum(market.priced * (market.priced - 1), 1)
    by_pair = (
        ties.join(ties.select("contest", "price", b="bidder", b_won="won"), on=("contest", "price"))
        .filter(pl.col("bidder") < pl.col("b"))
        .group_by("b", a="bidder")
        .agg(
            "contest",
            times=pl.n_unique("tender"),
            # Two winners at one price may be a consortium that the data does not declare.
            for_best=pl.col("tender").filter("is_best", ~pl.all_horizontal("won", "b_won")),
        )
    )
    often = by_pair.filter(pl.col("times") >= MIN_REPEATS).sort("a", "b")
    p = np.array([_ties_p(market, chance, *pair) for pair in often.select("a", "b", "times").rows()])
    often = often.with_columns(p=p * len(pairs.a) / SHARES["identical_bids"]).filter(pl.col("p") <= ALPHA)
    for own, bidders, contests in _groups(often):
        is_inside = np.isin(pairs.a, bidders) & np.isin(pairs.b, bidders)
        elsewhere = by_pair.filter(~pl.all_horizontal(pl.col("a", "b").is_in(bidders.tolist())))[
            "times"
        ].sum()
        rates = (
            own["times"].sum() * pairs.priced[~is_inside].sum(),
            (elsewhere + 1) * pairs.priced[is_inside].sum(),
        )
        is_strong = (
            rates[0] >= RARER_ELSEWHERE * rates[1]
            and own["for_best"].explode().drop_nulls().n_unique() >= MIN_REPEATS
        )
        yield Evidence(
            "identical_bids", contests, {"ratio": None}, min(own["p"]), bidders, is_strong=bool(is_strong)
        )


def fixed_ratios(market: Market) -> Iterator[Evidence]:
    """Bidders that keep bidding one ratio to another's best bid, as others do not. Two resellers do so too."""
    best = market.starts[market.contest]
    ratio = np.round((market.level - market.level[best]) / SAME_RATIO)
    rows = np.flatnonzero((ratio > 0) & market.is_first_item[market.contest])
    columns = {
        "pair": market.bidder[best[rows]].astype(np.int64) * market.bidders + market.bidder[rows],
        "ratio": ratio[rows].astype(np.int32),
        "price": market.price[rows],
        "contest": market.contest[rows],
    }
    repeats = (
        pl.DataFrame(columns)
        .with_columns(chance=pl.len().over("ratio") / pl.len(), met=pl.len().over("pair"))
        .filter(pl.col("met") >= MIN_REPEATS)
        .filter(pl.len().over("pair", "ratio") >= pl.max_horizontal(MIN_REPEATS, pl.col("met") / 3))
        .group_by(
            "ratio", "met", "chance", a=pl.col("pair") // market.bidders, b=pl.col("pair") % market.bidders
        )
        .agg("contest", times=pl.n_unique("price"))
        .filter(pl.col("times") >= MIN_REPEATS)
        .sort("times", "a", "b", "ratio", descending=True)
    )
    times, met = (repeats[name].cast(pl.Int64).to_numpy() for name in ("times", "met"))
    p = np.maximum(bdtrc(times - 1, met, repeats["chance"].to_numpy()), 1e-300) * len(rows)
    for own, bidders, contests in _groups(repeats.with_columns(p=p).filter(pl.col("p") <= ALPHA)):
        facts = {"ratio": np.exp(market.sign * SAME_RATIO * own["ratio"][0])}
        yield Evidence("identical_bids", contests, facts, min(own["p"]), bidders)


def _groups(pairs: pl.DataFrame) -> Iterator[tuple[pl.DataFrame, Ints, Ints]]:
    """Each connected set of these pairs, with its bidders and its contests."""
    for part in linked(pairs["a"].to_numpy(), pairs["b"].to_numpy()):
        own = pairs[part]
        yield own, np.union1d(own["a"], own["b"]), np.unique(own["contest"].explode())


def _ties_p(market: Market, chance: Floats, a: int, b: int, times: int) -> float:
    """Each tender in which the two met is one trial, with the best chance of a tie among its items."""
    met = market.meetings_of(np.array([a, b]))
    chances = np.maximum.reduceat(chance[met], np.flatnonzero(np.diff(market.tender[met], prepend=-1)))
    return max(bdtrc(times - 1, len(chances), chances.mean()), 1e-300)


def _particular_ties(market: Market) -> pl.DataFrame:
    """Tied bids whose price, and whose share of the reference, neither is round nor recurs in other tenders."""
    same = (np.diff(market.price) == 0) & (np.diff(market.contest) == 0)
    rows = np.flatnonzero((np.append(same, False) | np.append(False, same)) & market.is_sealed)
    contest, price = market.contest[rows], market.price[rows]
    columns = {
        "contest": contest,
        "tender": market.tender[contest],
        "bidder": market.bidder[rows],
        "price": price,
        "won": market.won[rows],
        "is_best": price == market.price[market.starts[contest]],
        "share": np.round(price / market.contests["reference_price"].to_numpy()[contest], 5),
    }

    def is_listed(name: str, tenders: int) -> pl.Expr:
        value = pl.col(name)
        is_round = (value.round_sig_figs(ROUND_FIGURES) / value - 1).abs() < 1e-9
        return value.is_not_null() & (is_round | (pl.n_unique("tender").over(name) >= tenders))

    ties = pl.DataFrame(columns).fill_nan(None).filter(~is_listed("price", 2), ~is_listed("share", 3))
    return ties.with_columns(tied=pl.len().over("contest", "price"))
