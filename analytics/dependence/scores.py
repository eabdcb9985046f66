"""A pair's correlation from its series, and the same test statistic with one series rotated.

The statistic is Fisher's z = atanh(r) sqrt(n' - 3). Here r is the correlation of x and y net of the shared
error v, and n' is the number of rounds, cut for heavy tails (the spread of the products x y - v) and for
serial dependence (the spread of r over the rotations).
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.random import Generator

from analytics.arrays import Floats, Ints
from analytics.dependence.reference import Series

_ROTATIONS = 200
_NEAR_SHARE = 20  # rotations within a twentieth of a turn keep some of a real dependence, and are left out
_Z_STEP, _Z_BINS = 0.005, 4000


class Scores(NamedTuple):
    """By pair. The correlation is r / reliability, the share of x and y that is not reference error."""

    n: Ints
    r: Floats
    reliability: Floats
    effective_rounds: Floats

    @property
    def correlation(self) -> Floats:
        return np.clip(self.r / self.reliability, -1, 1)

    @property
    def z(self) -> Floats:
        return fisher_z(self.r, self.effective_rounds)

    def correlation_at(self, z: float) -> Floats:
        """The correlation at which each pair's statistic would reach z; 1 where it cannot."""
        return np.minimum(correlation_at(z, self.effective_rounds) / self.reliability, 1)


class RotationNull:
    """|z| under circular shifts, gathered over batches of pairs. Each draw shifts every pair at random."""

    def __init__(self, draws: int) -> None:
        self.largest = np.zeros(draws)
        self._histogram = np.zeros(_Z_BINS)

    def add(self, series: Series, scores: Scores, rng: Generator) -> Scores:
        """Take in these pairs, and return their scores with serial dependence allowed for."""
        inflation = _rotate(series, self.largest, self._histogram, rng)
        return scores._replace(effective_rounds=scores.effective_rounds / inflation)

    def per_pair(self, alpha: float) -> float:
        below = np.cumsum(self._histogram)
        return float(np.searchsorted(below, (1 - alpha) * below[-1]) + 1) * _Z_STEP

    def family(self, alpha: float) -> float:
        return float(np.quantile(self.largest, 1 - alpha, method="higher"))


def score(series: Series) -> Scores:
    """The reliability is NaN where the reference error swamps a bidder's own variation."""
    xx, yy, xy, v, product_spread = _centred_sums(series).T
    with np.errstate(divide="ignore", invalid="ignore"):
        varies = np.minimum(xx, yy) > np.maximum(v, 1e-12 * series.n)
        reliability = np.where(varies, np.sqrt((1 - v / xx) * (1 - v / yy)), np.nan)
        effective = np.minimum(series.n, xx * yy / product_spread)
        return Scores(series.n, (xy - v) / np.sqrt(xx * yy), reliability, effective)


@njit(cache=True, nogil=True)
def fisher_z(r: Floats, rounds: Floats) -> Floats:
    return np.arctanh(np.clip(r, -1 + 1e-9, 1 - 1e-9)) * np.sqrt(np.maximum(rounds - 3, 0))


def correlation_at(z: float, rounds: Floats | Ints | float) -> Floats:
    """The inverse of `fisher_z`."""
    return np.tanh(z / np.sqrt(np.maximum(np.subtract(rounds, 3), 1e-9)))


@njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})
def _centred_sums(series: Series) -> Floats:
    sums = np.empty((len(series.n), 5))
    for pair, n in enumerate(series.n):
        own = slice(series.starts[pair], series.starts[pair] + n)
        xs, ys, vs = series.x[own], series.y[own], series.v[own]
        mean_x = mean_y = xx = yy = xy = v = squares = 0.0
        for t in range(n):
            mean_x += xs[t]
            mean_y += ys[t]
        mean_x, mean_y, kept = mean_x / n, mean_y / n, (n - 1) / n  # centring takes 1 / n of v with it
        for t in range(n):
            x, y = xs[t] - mean_x, ys[t] - mean_y
            xx += x * x
            yy += y * y
            xy += x * y
            v += vs[t] * kept
            squares += (x * y - vs[t] * kept) ** 2
        sums[pair] = xx, yy, xy, v, max(squares - (xy - v) ** 2 / n, 0.0)
    return sums


@njit(cache=True, nogil=True)
def _rotate(series: Series, largest: Floats, histogram: Floats, rng: Generator) -> Floats:
    """Update the null with each pair, and return how far serial dependence inflates the variance of r."""
    inflation = np.empty(len(series.n))
    for pair, n in enumerate(series.n):
        own = slice(series.starts[pair], series.starts[pair] + n)
        x, y = _folded(series.x[own]), _folded(series.y[own])
        r, near = _rotated_sums(x, y), len(x) // _NEAR_SHARE + 1
        inflation[pair] = max(1.0, (n - 1) * np.mean(r[1:] ** 2))
        far = slice(near, len(x) - near + 1)
        r, fourth = r[far], _rotated_sums(x * x, y * y)[far]
        z = np.abs(fisher_z(r, 1 / np.maximum(1 / n, fourth - r * r / n) / inflation[pair]))
        for value in z:
            histogram[min(int(value / _Z_STEP), _Z_BINS - 1)] += 1 / len(z)
        for draw in range(len(largest)):
            largest[draw] = max(largest[draw], z[int(rng.random() * len(z))])
    return inflation


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def _folded(values: Floats) -> Floats:
    """Centred, of length 1, and cut into rows, so that a rotation by whole rows is a circular shift."""
    n = len(values)
    width = -(-n // _ROTATIONS)
    folded = np.zeros(-(-n // width) * width, np.float32)
    total = squares = 0.0
    for t in range(n):
        total += values[t]
    mean = total / n
    for t in range(n):
        squares += (values[t] - mean) ** 2
    scale = 1 / np.sqrt(squares)
    for t in range(n):
        folded[t] = (values[t] - mean) * scale
    return folded.reshape(-1, width)


@njit(cache=True, nogil=True)
def _rotated_sums(x: Floats, y: Floats) -> Floats:
    """The sum of x y at every rotation of the rows: the wrapped diagonals of one matrix product."""
    rows, products = len(x), x @ y.T
    unwrapped = np.zeros(2 * rows)
    for row in range(rows):
        target, source = unwrapped[rows - row : 2 * rows - row], products[row]
        for column in range(rows):
            target[column] += source[column]
    return unwrapped[:rows] + unwrapped[rows:]
