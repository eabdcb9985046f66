"""Pearson correlation of every pair of bidders, each over the rounds that both took part in."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from analytics.arrays import Floats, Ints

BLOCK_ROUNDS = 1024  # keeps a block and its products in the processor's cache


class PairCorrelations(NamedTuple):
    """Two symmetric bidders x bidders matrices."""

    correlation: Floats
    shared_rounds: Ints


def pair_correlations(values: Floats, min_overlap: int = 2) -> PairCorrelations:
    """Correlate the columns of a rounds x bidders matrix in which NaN marks an absent bidder.

    A pair is NaN if it shares fewer than `min_overlap` rounds, or if either bidder is constant over them.
    """
    counts, sums, squares, products = masked_sums(_from_first_values(values), values.shape[1])
    correlation = pearson(counts, sums, sums.T, squares, squares.T, products)
    correlation[counts < min_overlap] = np.nan
    return PairCorrelations(correlation, counts.astype(np.int64))


def masked_sums(blocks: Iterable[Floats], bidders: int) -> Floats:
    """M'M, X'M, (X*X)'M and X'X, where M marks presence and X is 0 elsewhere. Overwrites the blocks."""
    counts, sums, squares, products = totals = np.zeros((4, bidders, bidders))
    for x in blocks:
        present = x == x
        bits = x.view(np.int64)
        bits *= present  # zeroes NaN without a branch
        mask = present.astype(np.float64)
        counts += mask.T @ mask
        products += x.T @ x
        sums += x.T @ mask
        squares += np.square(x, out=x).T @ mask
    return totals


def pearson(n: Floats | Ints, x: Floats, y: Floats, xx: Floats, yy: Floats, xy: Floats) -> Floats:
    """Correlation from the sums of x, y, x*x, y*y and x*y over n rounds; NaN if either is constant."""
    with np.errstate(divide="ignore", invalid="ignore"):
        spread_x, spread_y = xx - x * x / n, yy - y * y / n
        correlation = (xy - x * y / n) / np.sqrt(spread_x * spread_y)
    varies = (spread_x > 1e-12 * xx) & (spread_y > 1e-12 * yy)
    return np.where(varies, np.clip(correlation, -1, 1), np.nan)


def _from_first_values(values: Floats) -> Iterator[Floats]:
    """Blocks of rounds, each bidder measured from its first value so that sums of squares do not cancel."""
    origin = np.full(values.shape[1], np.nan)
    for start in range(0, len(values), BLOCK_ROUNDS):
        block = values[start : start + BLOCK_ROUNDS]
        if (unseen := np.flatnonzero(np.isnan(origin))).size:
            origin[unseen] = block[np.isnan(block[:, unseen]).argmin(axis=0), unseen]
        yield block - origin
