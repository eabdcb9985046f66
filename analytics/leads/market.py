"""A market's bids as arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from analytics.arrays import Bools, Floats, Ints
from analytics.leads.award import sealed_contests
from analytics.ranking.bins import crossed, dense, grouped

SEGMENTS = ("buyer", "item_group")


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
    def winning_price(self) -> Floats:
        """The best price among each contest's recorded winners."""
        return self.sign * np.fmin.reduceat(
            np.where(self.won, self.sign * self.price, np.nan), self.starts[:-1]
        )

    @cached_property
    def relative_price(self) -> Floats:
        """The log of each contest's winning price over its reference price."""
        return np.log(self.winning_price / self.contests["reference_price"].to_numpy())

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

    @cached_property
    def codes(self) -> dict[str, Ints]:
        """Each contest's buyer, item group and so on, numbered in the order of first appearance."""
        columns = (*SEGMENTS, "item_code", "modality")
        firsts = self.contests.select(pl.min("contest").over(name).alias(name) for name in columns)
        return {first.name: dense(first.to_numpy()) for first in firsts}

    @cached_property
    def segment(self) -> Ints:
        """A number for each contest's combination of buyer and item group."""
        return crossed(*(self.codes[name] for name in SEGMENTS))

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
