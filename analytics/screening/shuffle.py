"""The cobidder labels that arise when anchors are moved between like tender-items."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.random import Generator

from analytics.arrays import Bools, Ints
from analytics.draws import in_chunks
from analytics.ranking.bins import crossed, grouped
from analytics.screening.market import Market


class Shuffle(NamedTuple):
    """Items in the order of their block, and the exposed candidates that entered each."""

    firms: Ints  # every exposed candidate
    movable: int  # items that hold an anchor and whose move could change the label
    held: Ints  # per block: the items that hold an anchor
    block_starts: Ints
    item_starts: Ints
    entrants: Ints  # positions in `firms`

    def labels(self, draws: int, rng: Generator) -> Bools:
        """A row per draw and a column per firm."""
        return in_chunks(partial(_labels, self), draws, rng)


def shuffle_of(market: Market) -> Shuffle:
    """Permutes which items hold an anchor within each block: a medium cell and a band of bidder count.

    The band is floor(2 log2(1 + bidders that are not anchors)). No firm's exposure changes.
    """
    items, firms = np.flatnonzero(market.is_open), np.flatnonzero(market.exposure > 0)
    rivals = market.bidders[items].astype(np.int64) - market.anchors_in[items]
    block = crossed(market.cells["medium"][items], np.log2((1 + rivals) ** 2).astype(np.int64))
    order, block_starts = grouped(block)
    place = np.zeros(market.entries.items, np.int64)
    place[items[order]] = np.arange(len(items))

    entries = market.candidate_entries.where(market.is_open[market.candidate_entries.item])
    by_item, item_starts = grouped(place[entries.item], len(items))
    has_candidate = np.diff(item_starts[block_starts]) > 0
    held = np.bincount(block[market.holds_anchor[items]], minlength=len(has_candidate)) * has_candidate
    movable = int(held[held < np.diff(block_starts)].sum())
    return Shuffle(
        firms, movable, held, block_starts, item_starts, np.searchsorted(firms, entries.firm[by_item])
    )


@njit(cache=True, nogil=True)
def _labels(shuffle: Shuffle, draws: int, rng: Generator) -> Bools:
    """Block by block, so that all draws of one run in the processor's cache."""
    labels = np.zeros((draws, len(shuffle.firms)), np.bool_)
    starts, entrants = shuffle.item_starts, shuffle.entrants
    for block in np.flatnonzero(shuffle.held):
        items = np.arange(shuffle.block_starts[block], shuffle.block_starts[block + 1])
        for draw in range(draws):
            for taken in range(shuffle.held[block]):
                pick = taken + int(rng.random() * (len(items) - taken))
                item = items[pick]
                items[pick], items[taken] = items[taken], item
                for entry in range(starts[item], starts[item + 1]):
                    labels[draw, entrants[entry]] = True
    return labels
