"""How far a margin varies by chance. A low estimate is the safe one: it lets cost advantages explain more."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import lsqr
from scipy.stats import iqr

from analytics.arrays import Floats, Ints
from analytics.leads.hole import MIN_MARGINS
from analytics.ranking.bins import dense

LEAST_NOISE = 1e-6


def bid_noise(losers_spreads: Floats, margins: Floats) -> float:
    """The noise of one bid, though a margin has that of two: the median spread of a contest's losing bids.

    Where few contests have two losers, it comes from the spread of the margins themselves.
    """
    known = losers_spreads[np.isfinite(losers_spreads)]
    noise = np.median(known) if len(known) >= MIN_MARGINS else iqr(margins, scale="normal") / np.sqrt(2)
    return max(float(noise), LEAST_NOISE)


def unexplained_noise(margins: Floats, better: Ints, worse: Ints) -> float:
    """The noise of one bid, from what is left of the margins after a steady cost level for each bidder.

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
    return max(float(np.sqrt(min(np.mean(left**2), np.mean(margins**2)) / 2)), LEAST_NOISE)
