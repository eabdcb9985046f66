"""The hole: too few near ties, where competition makes them as common as slightly wider margins.

After "Robust Screens for Noncompetitive Bidding in Procurement Auctions" (Chassang, Kawai, Nakabayashi and
Ortner, 2022). Of the n margins up to a width H, count those up to h. The count is at least Binomial(n, h / H)
if the density of margins does not rise from zero.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import lsqr
from scipy.special import bdtr, ndtr

from analytics.arrays import Floats, Ints
from analytics.ranking.bins import dense

MIN_MARGINS = 15
QUANTILES = np.repeat([0.25, 0.5, 0.75], 3)  # H is each of these quantiles of the margins,
DIVISORS = np.tile([2, 3, 5], 3)  # and h is H over each of these.
TOLERANCE = 0.9  # Near ties may be this much rarer for no reason, so that a huge sample alone proves nothing.
LARGEST_ADVANTAGE = 8  # In standard deviations. It only keeps the arithmetic finite.


class Hole(NamedTuple):
    p_value: float
    width: float  # h
    near_ties: int
    expected: float


def hole(margins: Floats, noise: float = np.inf) -> Hole:
    """The emptiest of nine windows, with its p-value multiplied by nine. See `hole_within` for `noise`."""
    ordered = np.sort(margins)
    outer = ordered[(QUANTILES * len(ordered)).astype(int)]
    found = hole_within(ordered, outer / DIVISORS, outer, noise)
    return found._replace(p_value=min(1.0, len(outer) * found.p_value))


def hole_within(ordered: Floats, inner: Floats, outer: Floats, noise: float) -> Hole:
    """The emptiest of the windows h = `inner`, H = `outer`, where each H is one of the sorted margins.

    Rounding turns margins from half a step below zero to half a step above it into ties, and a whole step's
    worth into each other value. Counting a tie twice restores the balance, whatever the step is.

    An honest cost advantage does make the density rise, but no faster than the `noise` in bids allows. So the
    null's share is the smaller of h / H and that of |Normal(median margin, noise)|.
    """
    ties = np.searchsorted(ordered, 1e-12)
    near = np.searchsorted(ordered, inner * (1 + 1e-9), "right")
    trials = np.searchsorted(ordered, outer * (1 + 1e-9), "right") - 1 + ties
    is_window = (outer > 1e-12) & (inner < outer)
    outer = np.where(is_window, outer, 1)
    share = TOLERANCE * np.minimum(inner / outer, 1)
    if (advantage := ordered[len(ordered) // 2]) > noise:
        scale = max(noise, advantage / LARGEST_ADVANTAGE)
        up_to = [ndtr((x - advantage) / scale) - ndtr((-x - advantage) / scale) for x in (inner, outer)]
        share = np.minimum(share, up_to[0] / up_to[1])
    p = np.where(is_window, bdtr(np.minimum(near + ties, trials), trials, share), 1)
    best = p.argmin()
    return Hole(max(p[best], 1e-300), inner[best], int(near[best]), (trials[best] + 1) * share[best])


def unexplained_noise(margins: Floats, better: Ints, worse: Ints) -> float:
    """The root mean square of the margins, less what a steady cost level for each bidder predicts.

    Levels are fitted on one half of the duels and tried on the other, so rare bidders explain nothing away.
    """
    count = len(margins)
    margins = np.minimum(margins, 3 * np.median(margins))
    places = (np.tile(np.arange(count), 2), dense(np.concatenate([worse, better])))
    design = csr_array((np.repeat([1.0, -1.0], count), places))
    left = margins.copy()
    for half in (0, 1):
        levels = lsqr(design[half::2], margins[half::2], damp=0.3)[0]
        left[1 - half :: 2] -= design[1 - half :: 2] @ levels
    return float(np.sqrt(min(np.mean(left**2), np.mean(margins**2))))
