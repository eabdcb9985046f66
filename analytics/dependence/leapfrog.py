"""Pairs that take the lead from each other far less than their contests with others would predict."""

import numpy as np

from analytics.arrays import Bools, Floats, Ints

RARE_RATE = 0.1
_SHARE_OF_EXPECTED = 0.5
_FEWEST_EXPECTED = 10


def avoid_each_other(a: Ints, b: Ints, rate: Floats, shared_rounds: Ints) -> Bools:
    """A low leapfrog rate is not enough, since among many bidders most pairs have one.

    With R a bidder's rates summed over its pairs, partners met at random give R_a R_b / sum(R). A pair
    whose rate is unknown (NaN) is False.
    """
    contests = np.bincount(np.concatenate((a, b)), np.tile(np.nan_to_num(rate), 2))
    expected = contests[a] * contests[b] / (contests.sum() or 1)
    is_rare = rate <= np.minimum(RARE_RATE, _SHARE_OF_EXPECTED * expected)
    return is_rare & (expected * shared_rounds >= _FEWEST_EXPECTED)
