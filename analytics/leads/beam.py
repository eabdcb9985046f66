"""A search of a part's busiest bidders for the groups with the deepest hole, however far apart they bid."""

from collections.abc import Iterator
from itertools import combinations
from math import comb

import numpy as np
from numba import njit

from analytics.arrays import Floats, Ints
from analytics.leads.hole import weights
from analytics.leads.market import Market
from analytics.leads.meetings import busiest, usual_gap

BUSIEST = 20
MIN_BIDS = 40
MAX_ROWS = 6_000
LARGEST = 10
BEAM = 30
WIDTH = 0.4  # As a share of the usual gap between bids.
_GRID = np.linspace(0, 5, 501)


def deepest_holes(market: Market, rows: Ints) -> Iterator[tuple[Ints, float]]:
    """For each size from three, the best group that a beam search finds, and its share of the search.

    The group is chosen on the very hole that is then tested, so its share is that of one among all groups of
    its size.
    """
    volume = np.bincount(market.bidder[rows], minlength=market.bidders)
    busy = busiest(volume, BUSIEST, MIN_BIDS)
    bit = np.zeros(market.bidders, np.int64)
    bit[busy] = 1 << np.arange(len(busy))
    rows = rows[(bit[market.bidder[rows]] > 0) & market.is_first_item[market.contest[rows]]][:MAX_ROWS]
    starts = np.flatnonzero(np.diff(market.contest[rows], prepend=-1, append=-1))
    bids = (starts, bit[market.bidder[rows]], market.level[rows] / (WIDTH * usual_gap(market, rows)))
    groups = np.array([a | b for a, b in combinations(bit[busy], 2)])
    for size in range(3, min(LARGEST, len(busy)) + 1):
        groups = np.unique((groups[:, None] | bit[busy])[groups[:, None] & bit[busy] == 0])
        depth = _depths(groups, *bids, weights(_GRID, 1), _GRID[1])
        groups = groups[np.argsort(-depth, kind="stable")[:BEAM]]
        yield np.flatnonzero(bit & groups[0]), 2 / (comb(len(busy), size) * size * (size - 1))


@njit(cache=True, nogil=True)
def _depths(groups: Ints, starts: Ints, bit: Ints, level: Floats, weight: Floats, step: float) -> Floats:
    """For each group, given as a set of bits, minus the sum of its duels' weights in standard errors."""
    depth = np.empty(len(groups))
    for at, group in enumerate(groups):
        total, squares = 0.0, 1.0
        for contest in range(len(starts) - 1):
            best = -1
            for row in range(starts[contest], starts[contest + 1]):
                if bit[row] & group and best < 0:
                    best = row
                elif bit[row] & group:
                    w = weight[min(int((level[row] - level[best]) / step), len(weight) - 1)]
                    total, squares = total + w, squares + w * w
                    break
        depth[at] = -total / np.sqrt(squares)
    return depth
