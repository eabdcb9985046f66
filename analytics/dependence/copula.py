"""The Gaussian copula, which couples bidders and leaves the law of each exactly as it was.

This is Lemma 1 of "Collusion with Competitive Marginals: Price-Level Audits Are Blind by Construction".
"""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr

from analytics.arrays import Floats

Quantile = Callable[[Floats], Floats]


def coupled_normals(shared: Floats, own: Floats, rho: float) -> Floats:
    """sqrt(rho) z + sqrt(1 - rho) e: standard normals of which every two correlate at `rho`.

    `shared` is one standard normal a round and `own` is rounds x members. The caller draws both, so
    that couplings can be compared on the same draws; at rho = 0 the result is exactly `own`.
    """
    if not 0 <= rho <= 1:
        raise ValueError(f"a coupling lies between 0 and 1, not at {rho}")
    return np.sqrt(rho) * shared[:, None] + np.sqrt(1 - rho) * own


def couple(shared: Floats, own: Floats, rho: float, quantile: Quantile) -> Floats:
    """`coupled_normals` carried to any marginal, given as its quantile function on rounds x members."""
    return quantile(ndtr(coupled_normals(shared, own, rho)))


def empirical_quantile(*samples: Floats) -> Quantile:
    """The quantile function under which each member (column) follows its own sample."""
    ordered = np.concatenate([np.sort(sample) for sample in samples])
    sizes = np.array([len(sample) for sample in samples])
    starts = np.cumsum(sizes) - sizes
    return lambda levels: ordered[starts + np.minimum((levels * sizes).astype(np.int64), sizes - 1)]
