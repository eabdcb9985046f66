"""Simulated procurement markets, with screens that are hollow and one that is real.

Firms keep to a home buyer and item group for a few years, and within a cell they are drawn to appealing
tenders, some more than others. Anchors enter by the same rules, so no firm seeks an anchor's company.
"""

from dataclasses import dataclass
from datetime import date
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.random import Generator

from analytics.arrays import Floats, Ints

FIRST_YEAR = 2012
HOLLOW_SCREENS = ("volume", "tender_count", "exposure", "cell_choice", "crowd_taste", "crowd_size")


@dataclass(frozen=True)
class Design:
    losers: int = 1_500
    """Firms that never win."""
    regulars: int = 300
    """Firms that bid to win, besides the anchors."""
    anchors: int = 12
    cases: int = 3
    tenders: int = 4_000
    items_per_tender: float = 1.0
    """The mean. A firm that enters a tender bids on most of its items."""
    buyers: int = 8
    groups: int = 4
    years: int = 6
    regular_volume: float = 25.0
    """Tenders that a regular firm enters, on average."""
    anchor_volume: float = 25.0
    appeal_sd: float = 0.7
    """Deviation of a tender's log appeal, which the data does not record."""
    anchor_taste: float = 1.0
    """Anchors enter in proportion to appeal to this power. Other firms have 0, 1 or 2."""
    planted_auc: float = 0.70
    """The real screen's AUC among firms that are alike in every other way."""


SMALL = Design()
PAPER_SIZE = Design(
    losers=16_843, regulars=3_000, anchors=16, cases=6, tenders=60_000, buyers=30, groups=8, years=8
)


class SimulatedMarket(NamedTuple):
    """Frames whose columns are named like the roles of `add tenders`, `add anchors` and `add scores`."""

    tenders: pl.DataFrame
    anchors: pl.DataFrame
    scores: pl.DataFrame


def simulate_market(rng: Generator, design: Design = SMALL) -> SimulatedMarket:
    tenders, firms = _tenders(rng, design), _firms(rng, design)
    bids = _bids(rng, design, _entries(rng, design, tenders, firms), tenders, firms)
    rows = bids.select(
        tender=_named("T", "tender_id", 7),
        item=_named("", "item", 3),
        firm="firm",
        won="won",
        date="date",
        buyer=_named("B", "buyer", 3),
        item_group=_named("G", "group", 2),
        item_code=pl.concat_str(_named("G", "group", 2), _named("-", "code", 1)),
        modality="modality",
        price=pl.col("price").round(2),
        reference_price=pl.col("reference_price").round(2),
    )
    anchors = firms.filter("is_anchor").select(
        "firm",
        case=pl.format("case-{}", pl.int_range(pl.len()) % design.cases + 1),
        conduct_start=pl.date(FIRST_YEAR, 1, 1),
        conduct_end=pl.date(FIRST_YEAR + design.years - 1, 12, 31),
    )
    return SimulatedMarket(rows, anchors, _scores(rng, design, bids))


def _named(prefix: str, column: str, digits: int) -> pl.Expr:
    return prefix + (pl.col(column) + 1).cast(pl.String).str.zfill(digits)


def _tenders(rng: Generator, design: Design) -> pl.DataFrame:
    """Tenders in the order of their cell, with at least one in each."""
    shape = (design.buyers, design.groups, design.years)
    cells = int(np.prod(shape))
    cell = np.repeat(
        np.arange(cells), 1 + rng.multinomial(design.tenders - cells, rng.dirichlet([8] * cells))
    )
    buyer, group, year = np.unravel_index(cell, shape)
    new_year = np.array([date(FIRST_YEAR + y, 1, 1) for y in range(design.years)], "datetime64[D]")
    columns = {
        "cell": cell,
        "buyer": buyer,
        "group": group,
        "date": new_year[year] + rng.integers(365, size=len(cell)),
        "modality": np.where(rng.random(len(cell)) < 0.6, "auction", "invitation"),
        "appeal": rng.lognormal(0, design.appeal_sd, len(cell)),
        "items": rng.geometric(1 / design.items_per_tender, len(cell)),
    }
    return pl.DataFrame(columns).with_row_index("tender_id")


def _firms(rng: Generator, design: Design) -> pl.DataFrame:
    role = rng.permutation(np.repeat([0, 1, 2], [design.losers, design.regulars, design.anchors]))
    count, is_loser, is_anchor = len(role), role == 0, role == 2
    usual = np.where(is_anchor, design.anchor_volume, design.regular_volume) * rng.gamma(4, 1 / 4, count)
    first_year = np.where(is_loser, rng.integers(design.years, size=count), 0)
    last_year = np.where(is_loser, first_year + rng.geometric(0.35, count) - 1, design.years)
    columns = {
        "is_loser": is_loser,
        "is_anchor": is_anchor,
        "volume": np.ceil(np.where(is_loser, rng.lognormal(0.7, 1.2, count), usual)).astype(np.int64),
        "taste": np.where(is_anchor, design.anchor_taste, rng.integers(3, size=count)),
        "home_buyer": rng.integers(design.buyers, size=count),
        "home_group": rng.integers(design.groups, size=count),
        "first_year": first_year,
        "last_year": np.minimum(last_year, design.years - 1),
    }
    return pl.DataFrame(columns).with_row_index("firm_id").with_columns(firm=_named("F", "firm_id", 6))


def _entries(rng: Generator, design: Design, tenders: pl.DataFrame, firms: pl.DataFrame) -> pl.DataFrame:
    """Who enters which tender. One regular firm is invited to each, so that someone can win."""
    tries = firms[np.repeat(np.arange(firms.height), firms["volume"].to_numpy())]

    def near(home: str, loyalty: float, choices: int) -> Ints:
        elsewhere = rng.integers(choices, size=tries.height)
        return np.where(rng.random(tries.height) < loyalty, tries[home].to_numpy(), elsewhere)

    year = rng.integers(tries["first_year"].to_numpy(), tries["last_year"].to_numpy(), endpoint=True)
    place = (near("home_buyer", 0.7, design.buyers), near("home_group", 0.85, design.groups), year)
    cell = np.ravel_multi_index(place, (design.buyers, design.groups, design.years))
    bounds = np.searchsorted(tenders["cell"].to_numpy(), [cell, cell + 1])
    tender, tastes = np.zeros(tries.height, np.int64), tries["taste"].to_numpy()
    for taste in np.unique(tastes):
        pull = np.concatenate([[0], np.cumsum(tenders["appeal"].to_numpy() ** taste)])
        tender[tastes == taste] = np.searchsorted(pull, rng.uniform(*pull[bounds[:, tastes == taste]])) - 1
    regulars = firms.filter(~pl.col("is_loser"), ~pl.col("is_anchor"))["firm_id"].to_numpy()
    columns = {
        "tender_id": np.concatenate([tender, np.arange(tenders.height)]),
        "firm_id": np.concatenate([tries["firm_id"].to_numpy(), rng.choice(regulars, tenders.height)]),
    }
    return pl.DataFrame(columns).cast(pl.UInt32).unique().sort("tender_id", "firm_id")


def _bids(
    rng: Generator, design: Design, entries: pl.DataFrame, tenders: pl.DataFrame, firms: pl.DataFrame
) -> pl.DataFrame:
    """One priced bid per item and firm. The lowest wins, and losers always ask more than it."""
    items = tenders.with_columns(item=pl.int_ranges("items")).explode("item").with_row_index("item_id")
    code = rng.integers(3, size=items.height)
    level = rng.normal(8, 1, (design.groups, 3))[items["group"].to_numpy(), code]
    items = items.with_columns(code=code, reference_price=rng.lognormal(level, 0.2))
    bids = entries.join(items, on="tender_id").join(firms, on="firm_id").sort("item_id", "firm_id")
    bids = bids.filter((pl.col("item") == 0) | pl.Series(rng.random(bids.height) < 0.8))
    ask = pl.col("reference_price") * pl.Series(rng.lognormal(-0.05, 0.08, bids.height))
    best = pl.col("price").filter(~pl.col("is_loser")).min().over("item_id")
    cover = best * pl.Series(1.01 + rng.exponential(0.1, bids.height))
    return (
        bids.with_columns(price=ask)
        .with_columns(
            won=(pl.col("price") == best).fill_null(False),
            price=pl.when("is_loser").then(pl.coalesce(cover, "price")).otherwise("price"),
        )
        .sort("item_id", "firm_id")
    )


def _scores(rng: Generator, design: Design, bids: pl.DataFrame) -> pl.DataFrame:
    """The hollow screens read where and how often a firm bids. Only `real` knows whom it met."""
    firms = (
        bids.with_columns(
            is_open=pl.col("is_anchor").any().over("cell"),
            met=pl.col("is_anchor").any().over("item_id"),
            crowd=pl.len().over("item_id"),
        )
        .group_by("firm")
        .agg(
            pl.len(),
            pl.n_unique("tender_id"),
            pl.sum("is_open"),
            pl.any("met"),
            pl.mean("crowd"),
            pl.first("taste"),
        )
        .sort("firm")
    )

    def noise(sd: float) -> pl.Series:
        values: Floats = rng.normal(0, sd, firms.height)
        return pl.Series(values)

    return firms.select(
        "firm",
        volume=pl.col("len").log1p() + noise(0.3),
        tender_count=pl.col("tender_id").log1p(),
        exposure=pl.col("is_open").log1p() + noise(0.3),
        cell_choice=pl.col("is_open") / pl.col("len") + noise(0.05),
        crowd_taste=pl.col("taste") + noise(0.3),
        crowd_size=pl.col("crowd").log(),
        real=pl.col("met") * 2**0.5 * NormalDist().inv_cdf(design.planted_auc) + noise(1),
    )
