"""How rings bid: who belongs, whose turn it is, and how the others cover."""

from collections.abc import Callable

import numpy as np

from analytics.arrays import Bools, Floats, Ints
from analytics.calibration.tenders import Bids, ranks

Chooser = Callable[[Floats], Ints]
"""Given the members' competitive bids in the rigged tenders, the column of the one that is to win each."""


def cheapest(bids: Floats) -> Ints:
    return np.nanargmin(bids, axis=1)


def in_turn(bids: Floats) -> Ints:
    """The member that has waited longest, whatever its cost."""
    last_turn, chosen = np.zeros(bids.shape[1]), np.zeros(len(bids), int)
    for tender, is_absent in enumerate(np.isnan(bids)):
        chosen[tender] = np.where(is_absent, np.inf, last_turn).argmin()
        last_turn[chosen[tender]] = tender + 1
    return chosen


def recruit(bids: Bids, size: int) -> Ints:
    """Firms drawn at random from those in no ring yet."""
    honest = np.setdiff1d(np.arange(bids.price.shape[1]), list(bids.members))
    return bids.rng.choice(honest, size, replace=False)


def meetings(bids: Bids, ring: Ints, where: Bools | bool = True) -> Ints:
    """The tenders in which two members or more bid, which from now on count as rigged."""
    rows = np.flatnonzero((bids.present[:, ring].sum(axis=1) >= 2) & where)
    bids.members.update(ring.tolist())
    bids.rigged.update(rows.tolist())
    return rows


def rig(
    bids: Bids,
    ring: Ints,
    *,
    covers: tuple[float, float] | Floats = (0.01, 0.06),
    winner: Chooser = cheapest,
    where: Bools | bool = True,
    markup: float = 0.15,
) -> Bids:
    """Wherever members meet, one bids the ring's price and the others bid above it.

    The ring's price is its best competitive bid plus the mark-up, or a third of it where an outsider bids.
    `covers` is the range of the others' distances from that price, or those distances, nearest first.
    """
    rows = meetings(bids, ring, where)
    own = bids.price[np.ix_(rows, ring)]
    is_absent = np.isnan(own)
    is_contested = bids.present[rows].sum(axis=1) > (~is_absent).sum(axis=1)
    price = np.nanmin(own, axis=1) * (1 + np.where(is_contested, markup / 3, markup))

    order = np.where(is_absent, np.nan, bids.rng.random(own.shape))
    order[np.arange(len(rows)), winner(own)] = -1
    place = ranks(order)
    distance = bids.rng.uniform(*covers, own.shape) if isinstance(covers, tuple) else covers[place - 1]
    bids.price[np.ix_(rows, ring)] = np.where(
        is_absent, np.nan, price[:, None] * (1 + distance * (place > 0))
    )
    return bids


def leave_to(entrants: Bools, ring: Ints, priority: Floats) -> Bools:
    """Of the members that would enter a tender, only the one with the lowest `priority` does."""
    entrants[:, ring] &= ranks(np.where(entrants[:, ring], priority, np.nan)) == 0
    return entrants
