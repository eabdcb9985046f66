"""Appendix C: one bidder's whole series is competitive, unless the shared draw persists."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter
from scipy.stats import expon, kstest

from analytics.arrays import Floats
from analytics.dependence.copula import couple


class ProcessLaw(NamedTuple):
    ks_p: float
    lag_1: float
    lag_2: float


def process_law(coupling: float, persistence: float, *, rounds: int, rng: Generator) -> ProcessLaw:
    """The fit to its exponential marginal, and the autocorrelations, of one member's series.

    The shared draw is a stationary standard normal AR(1) with coefficient `persistence`; 0 is Lemma 1.
    """
    shocks = rng.standard_normal(rounds)
    shocks[1:] *= np.sqrt(1 - persistence**2)
    shared = lfilter([1], [1, -persistence], shocks)
    series = couple(shared, rng.standard_normal((rounds, 1)), coupling, expon.ppf)[:, 0]
    fit = kstest(series, expon.cdf, method="asymp")
    return ProcessLaw(float(fit.pvalue), _autocorrelation(series, 1), _autocorrelation(series, 2))


def _autocorrelation(series: Floats, lag: int) -> float:
    centred = series - series.mean()
    return float(centred[lag:] @ centred[:-lag] / (centred @ centred))
