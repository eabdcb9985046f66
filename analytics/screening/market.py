"""A procurement market as integer arrays, indexed by `firm_id` and `item_id`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit

from analytics.arrays import Bools, Ints

GRAINS = ("coarse", "medium", "strict")


@dataclass(frozen=True)
class Entries:
    """Who entered what: one row per tender-item and firm, ordered by item."""

    item: Ints
    firm: Ints
    items: int
    firms: int

    def per_item(self, firms: Bools) -> Ints:
        """For each item, how many of these firms entered it."""
        return _count(self.item, self.firm, firms, self.items)

    def per_firm(self, items: Bools) -> Ints:
        """For each firm, how many of these items it entered."""
        return _count(self.firm, self.item, items, self.firms)

    def where(self, rows: Bools) -> "Entries":
        return Entries(self.item[rows], self.firm[rows], self.items, self.firms)


@dataclass(frozen=True)
class Participation:
    entries: Entries
    # The entries of anchors during their conduct:
    anchor_entries: Entries
    # Per firm:
    tenders_count: Ints
    wins: Ints
    losses: Ints
    is_anchor: Bools
    is_always_loser: Bools
    is_frequent_loser: Bools
    # Per item:
    tender: Ints
    bidders: Ints
    is_awarded: Bools
    cells: Mapping[str, Ints]

    @cached_property
    def item_starts(self) -> Ints:
        """Where each item's entries start, and where the last one's end."""
        return np.concatenate([[0], np.cumsum(self.bidders)])

    @cached_property
    def is_candidate(self) -> Bools:
        """Per firm: an always-loser that is not an anchor."""
        return self.is_always_loser & ~self.is_anchor

    @cached_property
    def candidate_entries(self) -> Entries:
        return self.entries.where(self.is_candidate[self.entries.firm])

    @cached_property
    def anchors_in(self) -> Ints:
        """Per item: the anchors that entered it during their conduct."""
        return self.anchor_entries.per_item(self.is_anchor)

    @cached_property
    def holds_anchor(self) -> Bools:
        return self.anchors_in > 0

    @cached_property
    def contacts(self) -> Ints:
        """Per firm: a candidate's tender-items that hold an anchor (the paper's O); 0 for other firms."""
        return self.candidate_entries.per_firm(self.holds_anchor)

    @cached_property
    def is_cobidder(self) -> Bools:
        return self.contacts > 0

    @cached_property
    def is_open(self) -> Bools:
        """Per item: it lies in a medium cell where an anchor bid."""
        cell = self.cells["medium"]
        return (np.bincount(cell, self.holds_anchor) > 0)[cell]

    @cached_property
    def exposure(self) -> Ints:
        """Per firm: a candidate's tender-items in cells where an anchor bid (n_opp); 0 for other firms."""
        return self.candidate_entries.per_firm(self.is_open)


@njit(cache=True, nogil=True)
def _count(key: Ints, other: Ints, wanted: Bools, size: int) -> Ints:
    counts = np.zeros(size, np.int32)
    for row in range(len(key)):
        if wanted[other[row]]:
            counts[key[row]] += 1
    return counts
