"""The trace identical_bids: equal prices, or one fixed ratio, past what rounding and price lists explain."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from scipy.special import bdtrc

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

    It is strong only for ties at the best price, which either could have broken with a cent, and only where the
    other bidders of the market hardly ever tie: a floor or a catalogue would catch them too.
    """
    ties = _particular_ties(market)
    if ties.is_empty():
        return
    by_pair = (
        ties.join(ties.select("contest", "price", b="bidder", b_won="won"), on=("contest", "price"))
        .filter(pl.col("bidder") < pl.col("b"))
        .sort("contest")
        .unique(("bidder", "b", "tender"), keep="first", maintain_order=True)
        .with_columns(is_telling=pl.col("is_best") & ~(pl.col("won") & pl.col("b_won")))
        .group_by("b", a="bidder")
        .agg("contest", tied=pl.len(), telling=pl.sum("is_telling"))
        .sort("a", "b")
    )
    chance = np.bincount(ties["contest"], ties["tied"] - 1, market.contests.height)
    chance /= np.maximum(market.priced * (market.priced - 1), 1)

    def p_value(pair: dict[str, int], column: str) -> float:
        met = market.meetings_of(np.array([pair["a"], pair["b"]]), market.whole)
        trials = market.tenders_in(met)
        most = np.maximum.reduceat(chance[met], np.flatnonzero(np.diff(market.tender[met], prepend=-1)))
        p = bdtrc(pair[column] - 1, trials, most.mean())
        return min(1.0, max(p, 1e-300) * len(pairs.a) / SHARES["identical_bids"])

    often = by_pair.filter(pl.col("tied") >= MIN_REPEATS)
    often = often.filter(
        pl.Series([p_value(pair, "tied") <= ALPHA for pair in often.iter_rows(named=True)], dtype=pl.Boolean)
    )
    for part in linked(often["a"].to_numpy(), often["b"].to_numpy()):
        own = often[part]
        bidders = np.union1d(own["a"], own["b"])
        is_inside = np.isin(pairs.a, bidders) & np.isin(pairs.b, bidders)
        others = by_pair.filter(~(pl.col("a").is_in(bidders) & pl.col("b").is_in(bidders)))["tied"].sum()
        rate = own["tied"].sum() / pairs.priced[is_inside].sum()
        is_peculiar = RARER_ELSEWHERE * (others + 1) <= rate * pairs.priced[~is_inside].sum()
        telling = own.with_columns(
            p=pl.Series([p_value(pair, "telling") for pair in own.iter_rows(named=True)])
        )
        telling = telling.filter(pl.col("p") <= ALPHA)
        if is_strong := bool(is_peculiar and telling.height):
            own, bidders = telling, np.union1d(telling["a"], telling["b"])
        p = min(p_value(pair, "telling" if is_strong else "tied") for pair in own.iter_rows(named=True))
        contests = own["contest"].explode().unique().sort().to_numpy()
        yield Evidence("identical_bids", contests, {"ratio": None}, p, bidders, is_strong=is_strong)


def fixed_ratios(market: Market) -> Iterator[Evidence]:
    """Bidders that keep bidding one ratio to another's best bid, as others do not. Two resellers do so too."""
    best = market.starts[market.contest]
    rows = np.flatnonzero(
        (market.level - market.level[best] > SAME_RATIO) & market.is_first_item[market.contest]
    )
    columns = {
        "a": market.bidder[best[rows]],
        "b": market.bidder[rows],
        "ratio": np.round((market.level[rows] - market.level[best[rows]]) / SAME_RATIO).astype(np.int32),
        "price": market.price[rows],
        "contest": market.contest[rows],
    }
    repeats = (
        pl.DataFrame(columns)
        .with_columns(met=pl.len().over("a", "b"), chance=pl.len().over("ratio") / pl.len())
        .filter(pl.len().over("a", "b", "ratio") >= pl.max_horizontal(MIN_REPEATS, pl.col("met") / 3))
        .group_by("a", "b", "ratio", "met", "chance")
        .agg("contest", times=pl.col("price").n_unique())
        .sort("times", "a", "b", "ratio", descending=True)
    )
    p = bdtrc(
        repeats["times"].to_numpy().astype(int) - 1,
        repeats["met"].to_numpy().astype(int),
        repeats["chance"].to_numpy(),
    )
    repeats = repeats.with_columns(p=np.maximum(p, 1e-300) * len(rows)).filter(
        pl.col("p") <= ALPHA, pl.col("times") >= MIN_REPEATS
    )
    for part in linked(repeats["a"].to_numpy(), repeats["b"].to_numpy()):
        own = repeats[part]
        contests = own["contest"].explode().unique().sort().to_numpy()
        facts = {"ratio": np.exp(market.sign * SAME_RATIO * own["ratio"][0])}
        yield Evidence(
            "identical_bids", contests, facts, own["p"].to_numpy().min(), np.union1d(own["a"], own["b"])
        )


def _particular_ties(market: Market) -> pl.DataFrame:
    """The tied bids whose price is not round, not a round share of the reference, and not seen in another tender."""
    same = (np.diff(market.price) == 0) & (np.diff(market.contest) == 0)
    rows = np.flatnonzero((np.append(same, False) | np.append(False, same)) & market.is_sealed)
    contest, price = market.contest[rows], market.price[rows]
    columns = {
        "contest": contest,
        "tender": market.tender[contest],
        "bidder": market.bidder[rows],
        "price": price,
        "won": market.won[rows],
        "is_best": price == market.best_price[contest],
        "share": np.round(price / market.contests["reference_price"].to_numpy()[contest], 5),
    }

    def is_round(column: str) -> pl.Expr:
        return (pl.col(column).round_sig_figs(ROUND_FIGURES) / pl.col(column) - 1).abs() < 1e-9

    def recurs(column: str, tenders: int) -> pl.Expr:
        return pl.col("tender").n_unique().over(column) >= tenders

    is_listed = (
        is_round("price")
        | recurs("price", 2)
        | (is_round("share") | recurs("share", 3)).fill_null(False) & pl.col("share").is_not_null()
    )
    return (
        pl.DataFrame(columns)
        .fill_nan(None)
        .filter(~is_listed)
        .with_columns(tied=pl.len().over("contest", "price"))
    )
