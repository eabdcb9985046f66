"""What the top of a ranking reaches, when a tie at the cut is broken at random."""

import numpy as np

from analytics.arrays import Bools, Floats, Ints
from analytics.ranking.metrics import Ranking


def chance_reached(in_top: Floats, certain: Floats | Ints, tied: Floats | Ints) -> Floats:
    """The chance that the top holds at least one member of a group, such as a case or an item's bidders.

    `in_top` is `Ranking.in_top`. A group has `certain` members above the cut and `tied` members in the
    tie across it, all of whom are missed with the hypergeometric chance.
    """
    in_tie = in_top[is_tied(in_top)]
    left = len(in_tie) - np.arange(len(in_tie))
    all_missed = np.append(1.0, np.cumprod(np.maximum(1 - round(in_tie.sum()) / left, 0)))
    return np.where(certain > 0, 1.0, 1 - all_missed[tied.astype(np.int64)])


def is_tied(in_top: Floats) -> Bools:
    return (in_top > 0) & (in_top < 1)


def reranked(in_gate: Floats, ranking: Ranking, k: int) -> Floats:
    """How much of each row is among the first k of the gate under a second ranking.

    A row that passes the gate only by chance takes up that fraction of a place.
    """
    places = np.bincount(ranking.group, in_gate)
    free = np.maximum(k - (np.cumsum(places) - places), 0)
    return in_gate * (np.minimum(free, places) / np.where(places > 0, places, 1))[ranking.group]
