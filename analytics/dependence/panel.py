"""Bids as a list of cells, which suits sixty builders and a hundred thousand firms alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numba import njit

from analytics.arrays import Bools, Floats, Ints
from analytics.dependence.correlation import BLOCK_ROUNDS, masked_sums, pearson

MAX_PAIRS = 5_000_000
_DENSE_SHARE = 0.2  # of all cells, from which matrix products beat visiting each meeting
_DENSE_BIDDERS = 1000


class TooManyPairs(ValueError):
    pass


class Walk(NamedTuple):
    """The indexes with which a kernel visits one bidder's cells and then its rivals' in the same rounds."""

    starts: Ints  # round t holds cells starts[t] to starts[t + 1]
    round: Ints
    bidder: Ints
    own_starts: Ints  # bidder i has cells own_cells[own_starts[i] : own_starts[i + 1]], in time order
    own_cells: Ints


@dataclass(frozen=True)
class Panel:
    """One cell per round and bidder, sorted by both. Rounds and bidders are numbered densely from 0."""

    round: Ints
    bidder: Ints
    value: Floats
    covariates: Floats  # cells x covariates
    categories: tuple[Ints, ...] = ()  # Each gives every cell a level, such as its buyer, numbered from 0.

    def only(self, cells: Bools) -> "Panel":
        """The panel of these cells. Rounds are numbered anew, and bidders keep their numbers."""
        rounds = self.round[cells]
        return Panel(
            np.cumsum(np.diff(rounds, prepend=rounds[:1]) > 0, dtype=np.int32),
            self.bidder[cells],
            self.value[cells],
            self.covariates[cells],
            tuple(levels[cells] for levels in self.categories),
        )

    @cached_property
    def round_sizes(self) -> Ints:
        return np.bincount(self.round)

    @cached_property
    def rounds_bid(self) -> Ints:
        return np.bincount(self.bidder)

    @property
    def bidders(self) -> int:
        return len(self.rounds_bid)

    @property
    def meetings(self) -> int:
        """The number of pairs of bids in the same round."""
        return int(self.round_sizes @ (self.round_sizes - 1)) // 2

    @cached_property
    def walk(self) -> Walk:
        own_starts = offsets(self.rounds_bid)
        own_cells = _by_bidder(self.bidder, own_starts)
        return Walk(offsets(self.round_sizes), self.round, self.bidder, own_starts, own_cells)

    def within_rounds(self, values: Floats) -> Floats:
        """Each cell's value less the mean of its round."""
        return values - (np.add.reduceat(values, self.walk.starts[:-1]) / self.round_sizes).repeat(
            self.round_sizes
        )


class PairSums(NamedTuple):
    """Pairs a < b in ascending order, with the sums of their values x and y over n shared rounds."""

    a: Ints
    b: Ints
    n: Ints
    x: Floats
    y: Floats
    xx: Floats
    yy: Floats
    xy: Floats

    @property
    def correlation(self) -> Floats:
        return pearson(self.n, self.x, self.y, self.xx, self.yy, self.xy)

    @property
    def squared_gaps(self) -> Floats:
        """The sum of (x - y)^2."""
        return self.xx + self.yy - 2 * self.xy

    @property
    def gap_variance(self) -> Floats:
        """The variance of x - y, which is free of anything that the two share in a round."""
        return np.maximum(self.squared_gaps - (self.x - self.y) ** 2 / self.n, 0) / (self.n - 1)


def pair_sums(panel: Panel, values: Floats, min_overlap: int) -> PairSums:
    """Every pair that shares `min_overlap` rounds. Pairs that never meet cost neither time nor memory."""
    if panel.bidders <= _DENSE_BIDDERS and panel.round_sizes.mean() >= _DENSE_SHARE * panel.bidders:
        counts, x, xx, xy = masked_sums(_as_blocks(panel, values), panel.bidders)
        a, b = np.nonzero(np.triu(counts >= min_overlap, 1))
        n, *sums = (matrix[a, b] for matrix in (counts, x, x.T, xx, xx.T, xy))
    else:
        a, b, n, *sums = np.ascontiguousarray(_sparse_sums(panel.walk, values, min_overlap, MAX_PAIRS).T)
    if len(a) > MAX_PAIRS:
        raise TooManyPairs(f"more than {MAX_PAIRS:,} pairs share {min_overlap} rounds")
    return PairSums(a.astype(np.int32), b.astype(np.int32), n.astype(np.int64), *sums)


def offsets(sizes: Ints) -> Ints:
    """Where each of these consecutive runs starts, and where the last one ends."""
    return np.concatenate(([0], np.cumsum(sizes)))


def _as_blocks(panel: Panel, values: Floats) -> Iterator[Floats]:
    for first in range(0, len(panel.round_sizes), BLOCK_ROUNDS):
        starts = panel.walk.starts[first : first + BLOCK_ROUNDS + 1]
        cells, block = slice(starts[0], starts[-1]), np.full((len(starts) - 1, panel.bidders), np.nan)
        block.put((panel.round[cells] - first) * panel.bidders + panel.bidder[cells], values[cells])
        yield block


@njit(cache=True, nogil=True)
def _by_bidder(bidder: Ints, own_starts: Ints) -> Ints:
    cells, free = np.empty(len(bidder), np.int32), own_starts.copy()
    for cell, owner in enumerate(bidder):
        cells[free[owner]] = cell
        free[owner] += 1
    return cells


@njit(cache=True, nogil=True)
def _sparse_sums(walk: Walk, values: Floats, min_overlap: int, limit: int) -> Floats:
    starts, round_of, bidder, own_starts, own_cells = walk
    bidders = len(own_starts) - 1
    sums, met = np.zeros((bidders, 6)), np.empty(bidders, np.int32)
    pairs, count = np.empty((1024, 8)), 0
    for a in range(bidders):
        if own_starts[a + 1] - own_starts[a] < min_overlap or count > limit:
            continue
        rivals = 0
        for cell in own_cells[own_starts[a] : own_starts[a + 1]]:
            x = values[cell]
            for other in range(np.uint64(cell + 1), np.uint64(starts[round_of[cell] + 1])):
                b, y = np.uint32(bidder[other]), values[other]  # unsigned indexes need no sign check
                if sums[b, 0] == 0:
                    met[rivals] = b
                    rivals += 1
                sums[b, 0] += 1
                sums[b, 1] += x
                sums[b, 2] += y
                sums[b, 3] += x * x
                sums[b, 4] += y * y
                sums[b, 5] += x * y
        while count + rivals > len(pairs):
            pairs = np.concatenate((pairs, np.empty_like(pairs)))
        for rival in np.sort(met[:rivals]):
            if sums[rival, 0] >= min_overlap:
                pairs[count, 0], pairs[count, 1], pairs[count, 2:] = a, rival, sums[rival]
                count += 1
            sums[rival] = 0
    return pairs[:count]
