"""Competitive tenders in which costs, firms or prices change with time."""

import numpy as np
from numpy.random import Generator

from analytics.calibration.market import Sample, Truth, market
from analytics.calibration.tenders import Costs, wander


@market()
def wandering_costs(rng: Generator, tenders: int) -> Sample:
    """Each firm's cost level follows a random walk of its own."""
    costs = Costs(rng, tenders)
    costs.cost += wander(rng, tenders, costs.firms, 0.05)
    return costs.compete().award()


def _retooled(rng: Generator, tenders: int) -> Costs:
    costs = Costs(rng, tenders)
    is_after = costs.elapsed > rng.uniform(0.15, 0.85, costs.firms)
    costs.cost += (is_after - 0.5) * rng.normal(0, 0.06, costs.firms)
    return costs


@market()
def retooling(rng: Generator, tenders: int) -> Sample:
    """Each firm's cost level takes one step, on a day of its own."""
    return _retooled(rng, tenders).compete().award()


@market(Truth.UNRECORDED_CAUSE, rounds=2000)
def undated(rng: Generator, tenders: int) -> Sample:
    """Retooling firms in a table with no dates, whose ids are in no order."""
    return _retooled(rng, tenders).undated().compete().award()


@market()
def turnover(rng: Generator, tenders: int) -> Sample:
    """Forty firms come and go, and each bids 8% low at first to get a foothold."""
    costs = Costs(rng, tenders, firms=40)
    age = costs.elapsed - np.linspace(-0.4, 1, costs.firms)
    costs.appeal -= 50 * ((age < 0) | (age > 0.4))
    costs.cost -= 0.08 * np.exp(-np.abs(age) / 0.05)
    return costs.compete().award()


@market()
def inflation(rng: Generator, tenders: int) -> Sample:
    """Prices creep away from stale estimates, with seasons and a slow cycle, but never jump."""
    costs = Costs(rng, tenders)
    years = 5 * costs.elapsed
    costs.common += 0.03 * years + 0.03 * np.sin(2 * np.pi * years) + wander(rng, tenders, 1, 0.06)
    return costs.compete().award()


@market(Truth.BREAK)
def cost_shock(rng: Generator, tenders: int) -> Sample:
    """On one day everybody's materials become 12% dearer, and the estimates do not follow."""
    costs, shock = Costs(rng, tenders), int(tenders * rng.uniform(0.3, 0.7))
    costs.common[shock:] += 0.12
    return costs.compete().award(break_at=shock)
