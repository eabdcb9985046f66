"""A screen coarsened to a yes or no."""

import numpy as np

from analytics.arrays import Bools, Floats, Ints
from analytics.ranking.metrics import ratio

USUAL_MULTIPLIER = 1.5


def threshold(losses: Ints, multiplier: float = USUAL_MULTIPLIER) -> float:
    """Median + multiplier x IQR of the always-losers' losses. A frequent loser is at or above it."""
    if len(losses) == 0:
        return np.nan
    low, median, high = np.quantile(losses, [0.25, 0.5, 0.75])
    return float(median + multiplier * (high - low))


def flag_auc(flag: Floats, label: Bools) -> float:
    """(Sensitivity + specificity) / 2. A flag between 0 and 1 is the chance of being flagged."""
    return float(1 + flag[label].mean() - flag[~label].mean()) / 2


def flag_gap(flag: Floats, label: Bools, stratum: Ints) -> float:
    """P(label | flagged) - P(label | not flagged), averaged over the strata that hold both."""
    flagged, others = (
        ratio(np.bincount(stratum, w * label), np.bincount(stratum, w)) for w in (flag, 1 - flag)
    )
    gaps = (flagged - others)[~np.isnan(flagged - others)]
    return float(gaps.mean()) if len(gaps) else np.nan
