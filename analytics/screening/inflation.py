"""The AUC that participation earns by itself, because a firm that bids more meets more firms.

If each entry meets an anchor with the same chance, a firm with T entries is a cobidder with chance
1 - (1 - pi)^T. Weighing each T by that chance and by its complement gives the AUC exactly, with no draws.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy.optimize import brentq
from scipy.special import gammainc, gammainccinv, gammaincinv, ndtr

from analytics.arrays import Floats, Ints
from analytics.ranking.metrics import weighted_auc

CVS = (0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5, 5.0)
BASE_RATES = (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)
PAPER_NOISE_SD = 2.75
"""The noise on ln(1 + T) at which the surface passes through the paper's own market."""

MEAN_VOLUME = 12.0
LEAST_VOLUME = 1e-20
"""Volumes below this tie. At CV 5, half of the Gamma lies below 1e-5."""
BINS = 400


def participation_cv(tenders_count: Ints) -> float:
    """CV(T): the sample deviation over the mean."""
    return float(tenders_count.std(ddof=1) / tenders_count.mean())


def volume_only_auc(tenders_count: Ints, base_rate: float) -> float:
    """The AUC of T on these firms, were this share of them to meet an anchor by volume alone."""
    volume, firms = np.unique(tenders_count, return_counts=True)
    return weighted_auc(volume, *_classes(volume, firms / firms.sum(), base_rate))


def inflation_surface(
    cvs: Sequence[float] = CVS, base_rates: Sequence[float] = BASE_RATES, noise_sd: float = 0.0
) -> pl.DataFrame:
    """The raw AUC of ln(1 + T) + Normal(0, noise_sd) for a Gamma T, at each CV and base rate.

    The score holds no signal, so its adjusted AUC is 0.5 and all above that is `inflation`.
    """
    rows = []
    for cv in cvs:
        volume, share = _gamma_volumes(cv)
        gap = np.subtract.outer(np.log1p(volume), np.log1p(volume))
        beats = ndtr(gap / (noise_sd * 2**0.5)) if noise_sd else (1 + np.sign(gap)) / 2
        for base_rate in base_rates:
            positive, negative = _classes(volume, share, base_rate)
            rows.append((cv, base_rate, (beats * np.outer(positive, negative)).sum()))
    surface = pl.DataFrame(rows, dict.fromkeys(("cv", "base_rate", "raw_auc"), pl.Float64), orient="row")
    return surface.with_columns(inflation=pl.col("raw_auc") - 0.5)


def _classes(volume: Floats | Ints, share: Floats, base_rate: float) -> tuple[Floats, Floats]:
    """The distribution of volume among cobidders and among the rest, at a base rate between 0 and 1."""

    def cobidders(log_hazard: float) -> Floats:
        return share * -np.expm1(-np.exp(log_hazard) * volume)

    positive = cobidders(brentq(lambda log_hazard: cobidders(log_hazard).sum() - base_rate, -100, 100))
    return positive / base_rate, (share - positive) / (1 - base_rate)


def _gamma_volumes(cv: float) -> tuple[Floats, Floats]:
    """A Gamma of this CV in bins of equal log width: their middles and their shares."""
    if cv == 0:
        return np.array([MEAN_VOLUME]), np.ones(1)
    shape, scale = cv**-2, MEAN_VOLUME * cv**2
    least = max(LEAST_VOLUME, gammaincinv(shape, 1e-9) * scale)
    edges = np.geomspace(least, gammainccinv(shape, 1e-12) * scale, BINS)
    share = np.diff(gammainc(shape, edges / scale), prepend=0)
    return np.concatenate([[least], np.sqrt(edges[1:] * edges[:-1])]), share / share.sum()
