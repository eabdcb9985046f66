"""The cobidder labels that arise when anchors are moved between like tender-items."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.random import Generator

from analytics.arrays import Bools, Floats, Ints
from analytics.draws import in_chunks
from analytics.ranking.bins import crossed, grouped
from analytics.screening.market import Market

CLUSTERED = 0.9
"""Anchors cluster if they are in less than this share of the tenders that scattering them would reach."""


class Shuffle(NamedTuple):
    """Blocks of like lots, their items from least to most crowded, and the candidates that entered each.

    A lot is what moves as one: an item, or all that a tender has in one cell.
    """

    firms: Ints  # every exposed candidate
    movable: int  # lots that hold an anchor and whose move could change the label
    block_starts: Ints
    lot_starts: Ints
    item_starts: Ints
    lot_is_held: Bools
    item_is_held: Bools
    entrants: Ints  # positions in `firms`

    def labels(self, draws: int, rng: Generator) -> Bools:
        """A row per draw and a column per firm."""
        return in_chunks(partial(_labels, self), draws, rng)


def shuffle_of(market: Market) -> Shuffle:
    """Permutes which lots hold an anchor within a medium cell and a band of bidder count.

    No firm's exposure changes.
    """
    items, firms = np.flatnonzero(market.is_open), np.flatnonzero(market.exposure > 0)
    cell, held = market.cells["medium"][items], market.holds_anchor[items]
    rivals = (market.bidders - market.anchors_in)[items]
    lot = _lots(market.tender[items], cell, rivals, held)
    block = crossed(cell, _band(np.bincount(lot, rivals) / np.bincount(lot))[lot])

    order = np.lexsort((rivals, lot, block))
    lot_starts = _run_starts(lot[order])
    block_starts = _run_starts(block[order[lot_starts[:-1]]])
    place = np.zeros(market.entries.items, np.int64)
    place[items[order]] = np.arange(len(items))
    entries = market.candidate_entries.where(market.is_open[market.candidate_entries.item])
    by_item, item_starts = grouped(place[entries.item], len(items))

    has_candidate = np.diff(item_starts[lot_starts[block_starts]]) > 0
    lot_is_held = np.logical_or.reduceat(held[order], lot_starts[:-1])
    lot_is_held &= np.repeat(has_candidate, np.diff(block_starts))
    held_lots = np.add.reduceat(lot_is_held, block_starts[:-1])
    movable = int(held_lots[held_lots < np.diff(block_starts)].sum())
    entrants = np.searchsorted(firms, entries.firm[by_item])
    return Shuffle(firms, movable, block_starts, lot_starts, item_starts, lot_is_held, held[order], entrants)


def _band(rivals: Floats | Ints) -> Ints:
    """floor(2 log2(1 + bidders that are not anchors))."""
    return np.log2(np.square(1.0 + rivals)).astype(np.int64)


def _lots(tender: Ints, cell: Ints, rivals: Ints, held: Bools) -> Ints:
    """Each item's lot: its tender, where anchors cluster in tenders, and otherwise itself.

    Scattering a cluster would give five items of one tender the chance of contact that five tenders have.
    """
    whole, block = crossed(tender, cell), crossed(cell, _band(rivals))
    missed = np.ones(whole.max() + 1)
    np.multiply.at(missed, whole, 1 - (np.bincount(block, held) / np.bincount(block))[block])
    is_clustered = len(np.unique(whole[held])) < CLUSTERED * (1 - missed).sum()
    return whole if is_clustered else np.arange(len(cell))


def _run_starts(codes: Ints) -> Ints:
    """Where each run of equal codes starts, and where the last ends."""
    return np.flatnonzero(np.diff(codes, prepend=-1, append=-1))


@njit(cache=True, nogil=True)
def _labels(shuffle: Shuffle, draws: int, rng: Generator) -> Bools:
    """A lot takes over the pattern of held items of another, stretched to its own size from a random offset.

    It goes block by block, so that all draws of one run in the processor's cache.
    """
    labels = np.zeros((draws, len(shuffle.firms)), np.bool_)
    lot_starts, item_starts = shuffle.lot_starts, shuffle.item_starts
    is_held, entrants = shuffle.item_is_held, shuffle.entrants
    for block in range(len(shuffle.block_starts) - 1):
        lots = np.arange(shuffle.block_starts[block], shuffle.block_starts[block + 1])
        sources = lots[shuffle.lot_is_held[lots]]
        for draw in range(draws if len(sources) else 0):
            for taken in range(len(sources)):
                pick = taken + int(rng.random() * (len(lots) - taken))
                target = lots[pick]
                lots[pick], lots[taken] = lots[taken], target
                source, first = lot_starts[sources[taken]], lot_starts[target]
                span, size = lot_starts[sources[taken] + 1] - source, lot_starts[target + 1] - first
                offset = int(rng.random() * span) if span > 1 else 0
                for item in range(first, first + size):
                    start, end = item_starts[item], item_starts[item + 1]
                    if start < end and is_held[source + ((item - first) * span + offset) // size]:
                        for entry in range(start, end):
                            labels[draw, entrants[entry]] = True
    return labels
