"""Competitive tenders in which costs and entry make firms look alike. No firm sees another's cost or bid."""

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist

from analytics.arrays import Floats
from analytics.calibration.market import Sample, Truth, market
from analytics.calibration.tenders import PRIVATE_SD, Costs


@market()
def competitive(rng: Generator, tenders: int) -> Sample:
    """Sixteen firms with independent costs, of which about six enter each tender."""
    return Costs(rng, tenders).compete().award()


@market()
def equilibrium(rng: Generator, tenders: int) -> Sample:
    """Costs are uniform, and firms bid the exact Bayes-Nash equilibrium for the number of their rivals."""
    costs = Costs(rng, tenders)
    cost = rng.uniform(0.85, 1.15, costs.cost.shape)
    costs.cost = np.log(cost + (1.15 - cost) / costs.crowd) - 0.2 / costs.crowd
    return costs.compete().award()


@market()
def specialists(rng: Generator, tenders: int) -> Sample:
    """Firms are 6% cheaper in their own of three trades, and enter it more. The item group is recorded."""
    costs = Costs(rng, tenders)
    costs.segments(3, "item_group", saving=0.06, pull=1)
    return costs.compete().award()


@market(Truth.UNRECORDED_CAUSE)
def hidden_specialists(rng: Generator, tenders: int) -> Sample:
    """Specialists whose trade is not recorded."""
    costs = Costs(rng, tenders)
    costs.segments(3, None, saving=0.06, pull=1)
    return costs.compete().award()


def _haul(costs: Costs) -> Floats:
    """Kilometres from plant to site, in a square of 100. Each adds 0.15% to the cost."""
    km = cdist(costs.rng.uniform(0, 100, (costs.tenders, 2)), costs.rng.uniform(0, 100, (costs.firms, 2)))
    costs.cost += 0.0015 * (km - 50)
    costs.appeal -= km / 50
    return km


@market()
def neighbours(rng: Generator, tenders: int) -> Sample:
    """Haulage makes firms with nearby plants dear and cheap together. A column gives the distance."""
    costs = Costs(rng, tenders)
    costs.columns["km"] = _haul(costs).round(1)
    return costs.compete().award()


@market(Truth.UNRECORDED_CAUSE)
def hidden_neighbours(rng: Generator, tenders: int) -> Sample:
    """Neighbours whose distance is not recorded."""
    costs = Costs(rng, tenders)
    _haul(costs)
    return costs.compete().award()


@market()
def large_and_small(rng: Generator, tenders: int) -> Sample:
    """Half of the firms gain from the size of a job, which the reference price shows, and half lose."""
    costs = Costs(rng, tenders)
    costs.cost += 0.02 * costs.size * (-1) ** np.arange(costs.firms)
    return costs.compete().award()


@market(Truth.UNRECORDED_CAUSE)
def shared_supplier(rng: Generator, tenders: int) -> Sample:
    """Five firms build on one subcontractor's quote, which leaves them only 1.5% apart."""
    costs = Costs(rng, tenders)
    costs.cost[:, :5] = costs.cost[:, :1] + rng.normal(0, 0.015, (tenders, 5))
    return costs.compete().award()


@market(Truth.UNRECORDED_CAUSE)
def resellers(rng: Generator, tenders: int) -> Sample:
    """Four firms resell one maker's goods at their own usual margins, so they seldom come near a tie."""
    costs = Costs(rng, tenders)
    costs.cost[:, :4] = costs.cost[:, :1] + rng.normal(0, 0.04, 4) + rng.normal(0, 0.01, (tenders, 4))
    return costs.compete().award()


@market(rounds=3000)
def regional(rng: Generator, tenders: int) -> Sample:
    """240 firms keep to twelve regions, which the buyer shows, and round their prices to three figures."""
    costs = Costs(rng, tenders, firms=240, bidders=5)
    costs.regions()
    return costs.compete().rounded(3).award()


@market()
def few_bidders(rng: Generator, tenders: int) -> Sample:
    """Nine dairies in three districts, with two or three bids a tender."""
    costs = Costs(rng, tenders, firms=9)
    costs.crowd = rng.integers(2, 4, (tenders, 1))
    costs.segments(3, "buyer", saving=0.04, pull=2.5)
    return costs.compete().award()


@market()
def duopoly(rng: Generator, tenders: int) -> Sample:
    """The same two firms meet in every tender."""
    return Costs(rng, tenders, firms=2).compete().award()


@market()
def lopsided_duopoly(rng: Generator, tenders: int) -> Sample:
    """One of the two is one to three standard deviations cheaper."""
    costs = Costs(rng, tenders, firms=2)
    costs.cost[:, 0] -= rng.uniform(1, 3) * PRIVATE_SD
    return costs.compete().award()


@market()
def cheap_leader(rng: Generator, tenders: int) -> Sample:
    """One firm enters every tender and is three standard deviations cheaper, so it mostly wins by far."""
    costs = Costs(rng, tenders, bidders=3)
    costs.cost[:, 0] -= 3 * PRIVATE_SD
    costs.appeal[:, 0] = np.inf
    return costs.compete().award()


@market()
def cheap_incumbents(rng: Generator, tenders: int) -> Sample:
    """The holder of each of 40 contracts bids for it again, one to three standard deviations cheaper."""
    costs, contract = Costs(rng, tenders, bidders=4), rng.integers(40, size=tenders)
    costs.record("buyer", contract)
    entrants, holder = costs.entrants(), rng.integers(costs.firms, size=40)
    saving = rng.uniform(1, 3) * PRIVATE_SD
    for cost, enters, each in zip(costs.cost, entrants, contract, strict=True):
        cost[holder[each]] -= saving
        enters[holder[each]] = True
        holder[each] = np.where(enters, cost, np.inf).argmin()
    return costs.compete(entrants).award()


@market()
def backlog(rng: Generator, tenders: int) -> Sample:
    """A win fills a firm's order book and raises its costs for a while, so winners seem to take turns."""
    costs = Costs(rng, tenders)
    entrants, booked = costs.entrants(), np.zeros(costs.firms)
    for cost, enters in zip(costs.cost, entrants, strict=True):
        cost += 0.04 * booked
        booked *= 0.95
        booked[np.where(enters, cost, np.inf).argmin()] += 1
    return costs.compete(entrants).award()


@market()
def selective_entry(rng: Generator, tenders: int) -> Sample:
    """Firms enter where they know that they are cheap."""
    costs = Costs(rng, tenders)
    costs.appeal -= 35 * costs.cost
    return costs.compete().award()


@market()
def courtesy_bids(rng: Generator, tenders: int) -> Sample:
    """A third of the time a firm is busy, and bids 10 to 30% more only to stay on the buyer's list."""
    costs = Costs(rng, tenders, bidders=4)
    costs.cost += rng.binomial(1, 1 / 3, costs.cost.shape) * rng.uniform(0.1, 0.3, costs.cost.shape)
    return costs.compete().award()


@market()
def uncertain_jobs(rng: Generator, tenders: int) -> Sample:
    """Some jobs are much harder to price than others, for every firm at once."""
    costs = Costs(rng, tenders)
    costs.cost = costs.level + (costs.cost - costs.level) * rng.lognormal(0, 0.6, (tenders, 1))
    return costs.compete().award()


@market(Truth.UNRECORDED_CAUSE)
def demanding_jobs(rng: Generator, tenders: int) -> Sample:
    """Some jobs magnify the firms' lasting differences too, so the efficient ones move together."""
    costs = Costs(rng, tenders)
    costs.cost *= rng.lognormal(0, 0.6, (tenders, 1))
    return costs.compete().award()
