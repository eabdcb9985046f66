"""A market year by year, and what could have been known of it at the end of each."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from numba import njit

from analytics.arrays import Bools, Floats, Ints
from analytics.screening.flag import threshold
from analytics.screening.market import Participation

TRAINING_SHARE = 0.7


@dataclass(frozen=True)
class History:
    """Counts of tender-items, with a row per firm and a column per year. Undated items count nowhere."""

    years: Ints
    entered: Ints
    won: Ints
    lost: Ints
    met_anchor: Ints

    @property
    def usual_cut(self) -> int:
        """The year that ends the first 70% of two or more years."""
        return int(self.years[round(TRAINING_SHARE * len(self.years)) - 1])


class Frozen(NamedTuple):
    """The frequent-loser screen as it stood at a cut. Firms not yet seen score 0."""

    score: Floats
    is_incumbent: Bools
    is_always_loser: Bools
    threshold: float
    is_frequent_loser: Bools


def history(market: Participation, won: Bools, year: pl.Series) -> History:
    """From the market, whether each entry won, and each item's year."""
    years = year.drop_nulls().unique().sort().to_numpy()
    column = (year.rank("dense") - 1).fill_null(len(years)).cast(pl.Int16).to_numpy()
    counts = np.zeros((market.entries.firms, len(years) + 1, 4), np.int32)
    _tally(
        counts, market.entries.firm, market.entries.item, won, column, market.is_awarded, market.holds_anchor
    )
    return History(years, *np.moveaxis(counts[:, :-1], 2, 0))


def freeze(history: History, cut: int) -> Frozen:
    """Score, pool and threshold from the years up to and including `cut`, and from nothing else."""
    known = history.years <= cut
    entered, won, lost = (
        counts[:, known].sum(axis=1) for counts in (history.entered, history.won, history.lost)
    )
    is_loser = (lost > 0) & (won == 0)
    bar = threshold(lost[is_loser])
    return Frozen(np.log1p(entered), entered > 0, is_loser, bar, is_loser & (lost >= bar))


def years_at_risk(history: History, firms: Bools) -> pl.DataFrame:
    """One row per active year of these firms, but for the market's last year, after which none can be seen.

    `lost` and `met_anchor` are totals so far. `years_away` runs to the next active year, if any.
    """
    firm, column = np.nonzero((history.entered > 0) & firms[:, None])
    rows = pl.DataFrame(
        {
            "firm_id": firm,
            "year": history.years[column],
            "lost": history.lost.cumsum(axis=1)[firm, column],
            "met_anchor": history.met_anchor.cumsum(axis=1)[firm, column],
        }
    )
    return rows.with_columns(
        active_years=pl.int_range(1, pl.len() + 1).over("firm_id"),
        years_away=(pl.col("year").shift(-1) - pl.col("year") - 1).over("firm_id"),
    ).filter(pl.col("year") < history.years[-1])


@njit(cache=True, nogil=True)
def _tally(
    counts: Ints, firm: Ints, item: Ints, won: Bools, column: Ints, is_awarded: Bools, holds_anchor: Bools
) -> None:
    for row in range(len(firm)):
        tally = counts[firm[row], column[item[row]]]
        tally[0] += 1
        tally[1] += won[row]
        tally[2] += is_awarded[item[row]] and not won[row]
        tally[3] += holds_anchor[item[row]]
