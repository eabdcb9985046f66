"""Seeded cases from the library of simulated markets, for the tests of a method."""

from analytics.calibration.claims import CLAIMS
from analytics.calibration.markets import MARKETS
from bidaudit.calibration import calibrate


def rate_of(claim, market, seeds=5, *, rounds=None):
    """How a claim fares in the first draws of a market, both by name. A draw costs 0.2 s and its audits."""
    [rate] = calibrate([CLAIMS[claim]], [MARKETS[market]], range(seeds), rounds=rounds)
    return rate
