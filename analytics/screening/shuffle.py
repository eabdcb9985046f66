"""The cobidder labels that arise when anchors are moved between like tender-items."""

import numpy as np
from numba import njit
from numpy.random import Generator

from analytics.arrays import Bools, Ints
from analytics.draws import in_chunks
from analytics.ranking.bins import crossed, grouped
from analytics.ranking.permutation import Reshuffle
from analytics.screening.market import Market


class Shuffle:
    """Permutes which items hold an anchor within each block: a medium cell and a band of bidder count.

    The band is floor(2 log2(1 + bidders that are not anchors)). No firm's exposure changes.
    """

    def __init__(self, market: Market) -> None:
        items = np.flatnonzero(market.is_open)
        rivals = market.bidders[items].astype(np.int64) - market.anchors_in[items]
        block = crossed(market.cells["medium"][items], np.log2((1 + rivals) ** 2).astype(np.int64))
        entries = market.candidate_entries.where(market.is_open[market.candidate_entries.item])

        # A block without an anchor or without a candidate cannot make a cobidder.
        held = np.bincount(block, market.holds_anchor[items])
        matters = held * np.bincount(block[np.searchsorted(items, entries.item)], minlength=len(held)) > 0
        self.movable = int(held[matters & (held < np.bincount(block))].sum())
        """The items holding an anchor whose move could change the label."""
        self.firms = np.flatnonzero(market.exposure > 0)
        """The firms that labels cover: every exposed candidate."""

        items, block = items[matters[block]], block[matters[block]]
        entries = entries.where(np.isin(entries.item, items))
        self._reshuffle = Reshuffle(market.holds_anchor[items], block)
        self._starts = grouped(np.searchsorted(items, entries.item), len(items))[1]
        self._entrants = np.searchsorted(self.firms, entries.firm)

    def labels(self, draws: int, rng: Generator) -> Bools:
        """A row per draw and a column per firm."""

        def draw(count: int, rng: Generator) -> Bools:
            batches = self._reshuffle.batches(count, rng)
            return np.concatenate(
                [_met(held, self._starts, self._entrants, len(self.firms)) for held in batches]
            )

        return in_chunks(draw, draws, rng)


@njit(cache=True, nogil=True)
def _met(held: Ints, starts: Ints, entrants: Ints, firms: int) -> Bools:
    labels = np.zeros((len(held), firms), np.bool_)
    for draw in range(len(held)):
        for item in held[draw]:
            for entry in range(starts[item], starts[item + 1]):
                labels[draw, entrants[entry]] = True
    return labels
