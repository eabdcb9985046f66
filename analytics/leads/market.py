"""A market's bids as arrays, in an order that owes nothing to the order of rows or the spelling of ids."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from analytics.arrays import Bools, Floats, Ints
from analytics.leads.award import sealed_contests, winning_side
from analytics.ranking.bins import grouped

SEGMENTS = ("buyer", "item_group")
_ITEM_COLUMNS = {
    "date": pl.Date,
    "reference_price": pl.Float64,
    **dict.fromkeys((*SEGMENTS, "item_code", "modality"), pl.String),
}


@dataclass(frozen=True, eq=False)
class Market:
    """A contest is one tender-item, and a bidder is a firm, the firms of one operator, or a consortium.

    Contests are numbered by date, undated ones last, and those of one tender stand together. The arrays have
    one row per contest and bidder, by contest and then from the best bid down, unpriced bids last.
    """

    contests: pl.DataFrame
    firms: pl.DataFrame  # The firm_id of each firm behind each bidder.
    contest: Ints
    bidder: Ints
    price: Floats
    won: Bools
    is_revised: Bools
    sign: int  # 1 where the lowest bid wins, and -1 where the highest does.

    @cached_property
    def level(self) -> Floats:
        """The log of the price, signed so that lower is better."""
        return self.sign * np.log(self.price)

    @cached_property
    def bidders(self) -> int:
        return int(self.bidder.max()) + 1

    @cached_property
    def is_named(self) -> Bools:
        """For each bidder, whether the data says who it is."""
        return np.bincount(self.firms["bidder"], minlength=self.bidders) > 0

    @cached_property
    def starts(self) -> Ints:
        """Contest c has the rows from `starts[c]` up to `starts[c + 1]`."""
        return np.concatenate([[0], np.cumsum(np.bincount(self.contest))])

    @cached_property
    def tender(self) -> Ints:
        return self.contests["tender"].to_numpy()

    @cached_property
    def day(self) -> Ints:
        """The day of each dated contest as a number, or whatever else orders the contests in time."""
        return self.contests["order"].drop_nulls().to_numpy()

    @cached_property
    def is_first_item(self) -> Bools:
        """The contest has the most bids of its tender. Items priced in one go are a single observation."""
        return np.diff(self.tender, prepend=-1) != 0

    @cached_property
    def priced(self) -> Ints:
        """How many priced bids each contest has."""
        return np.bincount(self.contest[np.isfinite(self.level)], minlength=self.contests.height)

    @cached_property
    def spread(self) -> Floats:
        """The standard deviation of each contest's log bids."""
        return self._deviation(np.isfinite(self.level))

    @cached_property
    def losers_spread(self) -> Floats:
        """The same without the best bid."""
        return self._deviation(np.isfinite(self.level) & (np.diff(self.contest, prepend=-1) == 0))

    @cached_property
    def best_price(self) -> Floats:
        return self.price[self.starts[:-1]]

    @cached_property
    def relative_price(self) -> Floats:
        """The log of each contest's best price over its reference price."""
        return np.log(self.best_price / self.contests["reference_price"].to_numpy())

    @cached_property
    def exclusions(self) -> pl.Series:
        """For each contest, why the traces that need a sealed contest on price leave it out, or null."""
        return sealed_contests(self)

    @cached_property
    def is_sealed(self) -> Bools:
        """The row is a priced bid in a sealed contest that the price decides."""
        return self.exclusions.is_null().to_numpy()[self.contest] & np.isfinite(self.level)

    @cached_property
    def _by_bidder(self) -> tuple[Ints, Ints]:
        return grouped(self.bidder)

    def codes(self, *columns: str) -> Ints:
        """Each contest's combination of these columns, numbered in the order of first appearance."""
        first = pl.col("contest").min().over(columns)
        return self.contests.select(first.rank("dense").cast(pl.Int64) - 1).to_series().to_numpy()

    def rows_of(self, bidders: Ints) -> Ints:
        rows, starts = self._by_bidder
        return np.sort(np.concatenate([rows[starts[b] : starts[b + 1]] for b in bidders]))

    def rows_in(self, contests: Ints) -> Ints:
        sizes = self.starts[contests + 1] - self.starts[contests]
        return np.repeat(self.starts[contests] - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())

    def meetings_of(self, bidders: Ints) -> Ints:
        """The contests that at least two of these bidders entered."""
        entered = self.contest[self.rows_of(bidders)]
        return np.unique(entered[1:][entered[1:] == entered[:-1]])

    def tenders_in(self, contests: Ints) -> int:
        return len(np.unique(self.tender[contests]))

    def _deviation(self, rows: Bools) -> Floats:
        contest = self.contest[rows]
        gap = self.level[rows] - self.level[self.starts[contest]]
        count, total, squares = (np.bincount(contest, x, self.contests.height) for x in (None, gap, gap**2))
        count = np.where(count > 1, count, np.nan)
        return np.sqrt(np.maximum(squares - total**2 / count, 0) / (count - 1))


def market_of(entries: pl.DataFrame, items: pl.DataFrame, *, lowest_wins: bool = True) -> Market:
    """`entries` has item_id, firm_id, price and won, and may have operator, bid and bid_rows.

    Firms with one `operator` are one bidder, and so are those with one `bid` in an item. `items` has item_id
    and tender, and may have date (or an `order` in time), reference_price, buyer, item_group, item_code and
    modality. A bid with no firm is a bidder of its own. The recorded winners overrule `lowest_wins`.
    """
    entries = _with_bidders(entries).with_columns(
        price=pl.when(pl.col("price") > 0, pl.col("price").is_finite()).then("price").cast(pl.Float64),
        is_revised=pl.col("bid_rows") > 1 if "bid_rows" in entries.columns else False,
    )
    sign = winning_side(entries, 1 if lowest_wins else -1)
    firms = entries.select("key", "firm_id").drop_nulls().unique()
    if firms.height > firms["key"].n_unique():
        best = pl.min("price") if sign > 0 else pl.max("price")
        entries = entries.group_by("item_id", "key").agg(best, pl.any("won", "is_revised"))
    contests = _in_order(items, entries)
    bids = entries.join(contests.select("item_id", "contest"), on="item_id")
    record = (pl.len(), pl.col("contest").hash().sum(), pl.col("won").sum(), pl.col("price").hash().sum())
    numbers = bids.group_by("key").agg(*record).sort(pl.exclude("key"), "key").select("key")
    numbers = numbers.with_columns(bidder=pl.int_range(pl.len(), dtype=pl.Int32))
    bids = bids.join(numbers, on="key").select("contest", "bidder", "price", "won", "is_revised")
    bids = bids.sort("contest", sign * pl.col("price"), "bidder", nulls_last=True)
    return Market(contests, firms.join(numbers, on="key").drop("key"), *map(pl.Series.to_numpy, bids), sign)


def market_of_table(table: pl.DataFrame, *, lowest_wins: bool = True) -> Market:
    """The market of one flat table whose columns are named like the roles of `add tenders`."""
    item = pl.struct(name for name in ("tender", "item") if name in table.columns)
    table = table.with_columns(pl.col("won").cast(pl.Boolean), item_id=item.rank("dense"), firm_id="firm")
    return market_of(table, table.unique("item_id"), lowest_wins=lowest_wins)


def _with_bidders(entries: pl.DataFrame) -> pl.DataFrame:
    """Adds a `key` for each bidder. A consortium is a bidder of its own, the same whenever its members recur."""
    key = pl.col("operator" if "operator" in entries.columns else "firm_id").hash()
    anonymous = pl.int_range(pl.len(), dtype=pl.UInt64)
    entries = entries.with_columns(key=pl.when(pl.col("firm_id").is_null()).then(anonymous).otherwise(key))
    if "bid" not in entries.columns or entries["bid"].null_count() == entries.height:
        return entries
    joint = pl.col("key").unique().sum().over("item_id", "bid")
    return entries.with_columns(key=pl.when(pl.col("bid").is_null()).then("key").otherwise(joint))


def _in_order(items: pl.DataFrame, entries: pl.DataFrame) -> pl.DataFrame:
    """Contests by date, and then by a digest of their prices, which is as good as a shuffle."""
    absent = (pl.lit(None, kind).alias(name) for name, kind in _ITEM_COLUMNS.items() if name not in items)
    offers = entries.group_by("item_id").agg(bids=pl.len(), digest=pl.col("price").hash().sum())
    return (
        items.with_columns(absent)
        .join(offers, on="item_id")
        .select(
            "item_id",
            "tender",
            "bids",
            "digest",
            *(*SEGMENTS, "item_code", "modality"),
            "date",
            order=(pl.col("order") if "order" in items else pl.col("date"))
            .cast(pl.Int64)
            .min()
            .over("tender"),
            reference_price=pl.when(pl.col("reference_price") > 0).then("reference_price").cast(pl.Float64),
            tender_digest=pl.col("digest").sum().over("tender"),
        )
        .sort("order", "tender_digest", "tender", -pl.col("bids").cast(pl.Int64), "digest", nulls_last=True)
        .with_columns(
            pl.col("tender").rle_id().cast(pl.Int32), contest=pl.int_range(pl.len(), dtype=pl.Int32)
        )
        .drop("bids", "digest", "tender_digest")
    )
