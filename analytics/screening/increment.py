"""What a screen adds to a model that knows only exposure."""

import numpy as np

from analytics.arrays import Bools, Floats, Ints
from analytics.ranking.delong import Estimate, delong_difference
from analytics.screening.logit import log_odds


def nested_increment(score: Floats, exposure: Ints, label: Bools) -> Estimate:
    """In-sample AUC of the logit on ln(1 + exposure) and the score, less that on ln(1 + exposure) alone."""
    base = np.log1p(exposure)
    return delong_difference(log_odds([base, score], label), log_odds([base], label), label)
