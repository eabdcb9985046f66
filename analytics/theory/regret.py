"""Proposition 4 and Appendix D: coupled bidding is no best response, yet adds no regret.

Every bidder bids `v (M - 1) / M + sigma * eps` with M bidders in all and standard normal `eps`.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar

from analytics.arrays import Floats
from analytics.theory.auction import Auction, Draws

INTERIOR_VALUES = (0.3, 0.7)
ANCHORS = 100


class BestResponse(NamedTuple):
    loading: float
    gain: float


class SwapRegret(NamedTuple):
    in_sample: float
    held_out: float


def best_response(draws: Draws, sigma: float, coupling: float, rival_loading: float = 1.0) -> BestResponse:
    """The best `a` in `v / 2 + a sigma eps` against one rival, and what it gains over `a = 1`.

    The rival's uniform value is integrated out, and the bidder's own is kept to `INTERIOR_VALUES`, where
    the chance to win is linear in the bid and theory gives `a = rival_loading * coupling / 2`.
    """
    low, high = INTERIOR_VALUES
    value = low + (high - low) * draws.values[:, 0]
    own, rival = sigma * draws.noise(2, coupling).T

    def payoff(loading: float) -> float:
        bid = value / 2 + loading * own
        return float(np.mean((value - bid) * np.clip(2 * (bid - rival_loading * rival), 0, 1)))

    best = minimize_scalar(lambda loading: -payoff(loading), bounds=(-1, 2), options={"xatol": 1e-5})
    return BestResponse(float(best.x), -float(best.fun) - payoff(1.0))


def iterated_loadings(draws: Draws, sigma: float, coupling: float, steps: int) -> list[float]:
    """The loading after each round of best responses to the construction's 1."""
    loadings = [1.0]
    for _ in range(steps):
        loadings.append(best_response(draws, sigma, coupling, loadings[-1]).loading)
    return loadings[1:]


def swap_regret(auction: Auction, draws: Draws, coupling: float, bins: int | None) -> SwapRegret:
    """What the first member would gain per round by remapping its own bids.

    The map is fitted on the first half of the draws and scored on both halves. It gives one bid to each of
    `bins` equally full bins, or, with none, the bid that is best among each bid's nearest neighbours.
    """
    bids = auction.bids(draws, coupling)
    value, bid, rival = draws.values[:, 0], bids[:, 0], bids[:, 1:].max(axis=1)
    half = len(bid) // 2
    order = np.argsort(bid[:half])

    if bins is None:
        reach = max(1, half // 80)
        centres = np.linspace(0, half - 1, ANCHORS).astype(int)
        groups = [order[max(0, centre - reach) : centre + reach] for centre in centres]
        best = [_best_bid(value[group], rival[group]) for group in groups]
        swapped = np.interp(bid, [np.median(bid[group]) for group in groups], best)
    else:
        groups = np.array_split(order, bins)
        best = [_best_bid(value[group], rival[group]) for group in groups]
        swapped = np.array(best)[np.searchsorted([bid[group[-1]] for group in groups[:-1]], bid)]

    gain = (value - swapped) * (swapped >= rival) - (value - bid) * (bid >= rival)
    return SwapRegret(float(gain[:half].mean()), float(gain[half:].mean()))


def _best_bid(value: Floats, rival: Floats) -> float:
    """The one bid that earns most over these rounds. It always just matches one of the rival's."""
    order = np.argsort(rival)
    earned = np.cumsum(value[order]) - rival[order] * np.arange(1, len(order) + 1)
    return float(rival[order[earned.argmax()]])
