"""Comparisons made only between rows of one stratum."""

import numpy as np

from analytics.arrays import Bools, Floats, Ints
from analytics.ranking.bins import grouped
from analytics.ranking.metrics import Ranking, ratio


def within_stratum_auc(score: Floats | Ints, label: Bools, stratum: Ints) -> float:
    """sum_h U_h / sum_h (n1_h n0_h): strata weigh by their pairs, and one-class strata drop out."""
    return float(within_stratum_aucs(score[None, :], label[None, :], stratum)[0, 0])


def within_stratum_aucs(scores: Floats | Ints, labels: Bools, stratum: Ints) -> Floats:
    """The within-stratum AUC of each row of `scores` (down) against each row of `labels` (across).

    U - n1 n0 / 2 is the sum of the positives' centred ranks, so a stratum is one matrix product.
    Ranks are multiples of 1/2, which keeps the sums exact in any order.
    """
    excess, pairs = np.zeros((len(scores), len(labels))), np.zeros(len(labels))
    order, starts = grouped(stratum)
    for rows in np.split(order, starts[1:-1]):
        centred = np.array([(len(rows) + 1) / 2 - Ranking(score[rows]).rank for score in scores])
        chosen = labels.take(rows, axis=1).astype(np.float64)
        positives = chosen.sum(axis=1)
        excess += centred @ chosen.T
        pairs += positives * (len(rows) - positives)
    return 0.5 + ratio(excess, pairs)
