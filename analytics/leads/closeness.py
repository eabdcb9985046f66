"""Who wins the closest contests. As the margin nears zero it is a coin toss, whatever the costs.

After "Using Bid Rotation and Incumbency to Detect Collusion: A Regression Discontinuity Approach" (Kawai,
Nakabayashi, Ortner and Chassang, 2023).
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.special import expit

from analytics.arrays import Bools, Floats, Ints
from analytics.leads.betting import positive_mean_p
from analytics.leads.market import Market
from analytics.ranking.bins import crossed

MIN_CLOSE = 10
CLOSEST = (0.15, 0.4)
FAIR_LOG_ODDS = 0.1  # Room for a slight edge, so that a huge sample alone proves nothing.


class Tilt(NamedTuple):
    p_value: float
    width: float


def tilt(margins: Floats, favoured_led: Bools, noise: float = np.inf) -> Tilt:
    """Tests whether the favoured bidder leads in the closest 15% or 40% of contests more than costs explain.

    If it is cheaper by m, and margins have normal `noise` s, its log odds of leading by g are 2 m g / s^2.
    The null takes the median margin for m. The closer contests weigh more.
    """
    found = Tilt(1.0, np.nan)
    if CLOSEST[-1] * len(margins) < MIN_CLOSE:
        return found
    *widths, median = np.sort(margins)[[int(share * len(margins)) for share in (*CLOSEST, 0.5)]]
    for width in np.multiply(widths, 1 + 1e-9):
        close = margins < width
        chance = expit(FAIR_LOG_ODDS + 2 * median * margins[close] / noise**2)
        gains = (favoured_led[close] / chance - 1) * (1 - (margins[close] / width) ** 2)
        found = min(found, Tilt(len(CLOSEST) * positive_mean_p(gains), width))
    return found


def claims(market: Market) -> dict[str, Floats]:
    """For each row, how strong its bidder's claim to the contest is, by each way of sharing contests out.

    Only earlier days count. An incumbent won the last contest of the same buyer and product. It is the turn
    of the bidder whose last win is the longest ago.
    """
    if not len(market.day):
        return {}
    product = crossed(market.segment, market.codes["item_code"])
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
