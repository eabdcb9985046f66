"""How strong an unobserved confounder must be to explain a coefficient away."""

import math

from analytics.audits.audit import TooFew
from analytics.econometrics.regression import Fit

NEGLIGIBLE = 0.01


def robustness_value(fit: Fit) -> float:
    """Cinelli and Hazlett's RV at q = 1: (sqrt(f⁴ + 4f²) - f²) / 2, where f = |t| / sqrt(df).

    A confounder that explains this share of the residual variance of both treatment and outcome
    brings the estimate to zero. The formula is an identity of least squares, so t is the classical one.
    """
    f2 = fit.classical_t**2 / fit.classical_df
    return (math.sqrt(f2**2 + 4 * f2) - f2) / 2


def oster_delta(short: Fit, long: Fit) -> float:
    """Oster's delta = b1 (R1 - R0) / ((b0 - b1)(Rmax - R1)), with Rmax = min(1, 1.3 R1).

    It is how much stronger selection on unobservables must be than selection on the controls that
    `long` (1) adds to `short` (0), on the same rows. Controls that move nothing give it no scale.
    """
    shift, gain = short.estimate - long.estimate, long.r2 - short.r2
    if gain < NEGLIGIBLE:
        raise TooFew(f"it is degenerate: the added controls raise R² by only {max(gain, 0):.3f}")
    if abs(shift) <= NEGLIGIBLE * abs(long.estimate):
        raise TooFew(f"it is degenerate: the added controls move the estimate by at most {NEGLIGIBLE:.0%}")
    return long.estimate * gain / (shift * (min(1.0, 1.3 * long.r2) - long.r2))
