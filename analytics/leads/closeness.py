"""Who wins the closest contests. As the margin nears zero it is a coin toss, whatever the costs.

After "Using Bid Rotation and Incumbency to Detect Collusion: A Regression Discontinuity Approach" (Kawai,
Nakabayashi, Ortner and Chassang, 2023).
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.special import ndtr

from analytics.arrays import Bools, Floats, Ints
from analytics.leads.market import SEGMENTS, Market

MIN_CLOSE = 15
CLOSEST = 0.3
FAIR_CHANCE = 0.55  # A half, and room for the bias of fitting a curve.


class Tilt(NamedTuple):
    p_value: float
    width: float
    close: int
    favoured: int


def tilt(margins: Floats, favoured_led: Bools, width: float) -> Tilt:
    """Tests the favoured bidder's chance of leading at a margin of zero, from the margins up to `width`.

    The chance is the intercept of a local quadratic fit with triangular weights. It is a weighted sum of the
    outcomes, so its variance is at most a quarter of the sum of the squared weights.
    """
    is_close = margins < width
    x, led = margins[is_close] / width, favoured_led[is_close]
    found = Tilt(1.0, width, len(x), int(led.sum()))
    if len(x) < MIN_CLOSE or len(np.unique(x.round(2))) < 5:
        return found
    root = np.sqrt(1 - x)
    weights = np.linalg.pinv(np.vander(x, 3, increasing=True) * root[:, None])[0] * root
    z = (weights @ led - FAIR_CHANCE) / np.sqrt(weights @ weights / 4)
    return found._replace(p_value=max(float(ndtr(-z)), 1e-300))


def claims(market: Market) -> dict[str, Floats]:
    """For each row, how strong its bidder's claim to the contest is, by each way of sharing contests out.

    Only earlier days count. An incumbent won the last contest of the same buyer and product. It is the turn
    of the bidder whose last win is the longest ago.
    """
    if not len(market.day):
        return {}
    product = market.codes(*SEGMENTS, "item_code")
    is_incumbent, last_win = _history(market.starts, market.day, product, market.bidder, market.won)
    return {"incumbent": is_incumbent, "turn": -last_win}


@njit(cache=True, nogil=True)
def _history(starts: Ints, day: Ints, product: Ints, bidder: Ints, won: Bools) -> tuple[Floats, Floats]:
    is_incumbent, last_win = np.full((2, len(bidder)), np.nan, np.float32)
    holder, won_on = np.full(product.max() + 1, -1), np.full(bidder.max() + 1, np.nan)
    known = 0
    for contest in range(len(day)):
        while day[known] < day[contest]:
            for row in range(starts[known], starts[known + 1]):
                if won[row]:
                    holder[product[known]], won_on[bidder[row]] = bidder[row], day[known]
            known += 1
        for row in range(starts[contest], starts[contest + 1]):
            is_incumbent[row], last_win[row] = holder[product[contest]] == bidder[row], won_on[bidder[row]]
    return is_incumbent, last_win
