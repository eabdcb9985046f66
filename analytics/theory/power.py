"""Propositions 1 and 3: tests of one bidder have no power, where a test of the pair reaches power 1."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import bdtrc, chdtr, kolmogorov, ndtr

from analytics.arrays import Floats
from analytics.dependence.copula import coupled_normals
from analytics.dependence.correlation import pair_correlations
from analytics.draws import in_chunks


class Power(NamedTuple):
    """Rejection rates, one per coupling."""

    marginal: Floats
    pairwise: Floats


def marginal_p_values(series: Floats) -> Floats:
    """Six tests that a series is independent standard normal, on its shape, memory and spectrum.

    They are Kolmogorov-Smirnov, the mean, the variance, the count beyond 2, lag-1 dependence and Fisher's g.
    """
    n = len(series)
    levels = ndtr(np.sort(series)) - (np.arange(n) + 0.5) / n
    variance = chdtr(n, series @ series)
    periodogram = np.abs(np.fft.rfft(series)[1 : (n + 1) // 2]) ** 2
    frequencies = len(periodogram)
    return np.array([
        kolmogorov(np.sqrt(n) * (np.abs(levels).max() + 0.5 / n)),
        2 * ndtr(-abs(series.sum()) / np.sqrt(n)),
        2 * min(variance, 1 - variance),
        bdtrc(np.count_nonzero(np.abs(series) > 2) - 1, n, 2 * ndtr(-2)),
        2 * ndtr(-abs(series[1:] @ series[:-1]) / np.sqrt(series[1:] @ series[1:])),
        min(1, frequencies * (1 - periodogram.max() / periodogram.sum()) ** (frequencies - 1)),
    ])  # fmt: skip


def audit_power(
    couplings: Sequence[float], rounds: int, *, threshold: float, size: float, trials: int, rng: Generator
) -> Power:
    """How often two conspirators are caught, at each coupling on the same draws.

    The marginal battery reads the first one alone and holds `size` by Bonferroni. The pairwise test
    rejects when their correlation passes `threshold` on either side.
    """

    def rejections(count: int, rng: Generator) -> Floats:
        rejected = np.zeros((count, 2, len(couplings)))
        for trial in rejected:
            shared, own = rng.standard_normal(rounds), rng.standard_normal((rounds, 2))
            for at, coupling in enumerate(couplings):
                pair = coupled_normals(shared, own, coupling)
                p_values = marginal_p_values(pair[:, 0].copy())
                trial[0, at] = p_values.min() <= size / len(p_values)
                trial[1, at] = abs(pair_correlations(pair).correlation[0, 1]) > threshold
        return rejected

    return Power(*in_chunks(rejections, trials, rng).mean(axis=0))
