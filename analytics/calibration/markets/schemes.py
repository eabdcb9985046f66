"""Tenders with a ring, in each of the ways that rings agree to bid. Some leave no trace in prices."""

import numpy as np
from numpy.random import Generator

from analytics.calibration.market import Sample, Truth, market
from analytics.calibration.rings import in_turn, leave_to, meetings, recruit, rig
from analytics.calibration.tenders import Costs


@market(Truth.COLLUSION)
def rotation(rng: Generator, tenders: int) -> Sample:
    """Five of sixteen take turns to be lowest, whatever their costs."""
    bids = Costs(rng, tenders).compete()
    return rig(bids, recruit(bids, 5), winner=in_turn).award()


@market(Truth.COLLUSION)
def wide_covers(rng: Generator, tenders: int) -> Sample:
    """Five of sixteen scatter their covers from 2 to 20% above the ring's price."""
    bids = Costs(rng, tenders).compete()
    return rig(bids, recruit(bids, 5), covers=(0.02, 0.2)).award()


@market(Truth.COLLUSION)
def exact_covers(rng: Generator, tenders: int) -> Sample:
    """Four of sixteen take turns, and cover at exactly 3, 5 and 8% above."""
    bids = Costs(rng, tenders).compete()
    return rig(bids, recruit(bids, 4), covers=np.array([0.03, 0.05, 0.08]), winner=in_turn).award()


@market(Truth.COLLUSION)
def identical_prices(rng: Generator, tenders: int) -> Sample:
    """Four of sixteen bid the same price to the cent, and let the buyer draw lots."""
    bids = Costs(rng, tenders).compete()
    return rig(bids, recruit(bids, 4), covers=(0, 0)).award()


@market(Truth.COLLUSION)
def shell_bidders(rng: Generator, tenders: int) -> Sample:
    """One firm brings two shells that bid nowhere else: one always 4% above it, and one 9%."""
    costs = Costs(rng, tenders)
    ring = rng.choice(costs.firms, 3, replace=False)
    costs.appeal[:, ring[1:]] = -np.inf
    costs.crowd = np.minimum(costs.crowd, costs.firms - 2)
    bids = costs.compete()
    bids.price[:, ring] = bids.price[:, ring[:1]] * [1, 1.04, 1.09]
    meetings(bids, ring)
    return bids.award()


@market(Truth.COLLUSION)
def kept_customers(rng: Generator, tenders: int) -> Sample:
    """Each of 40 buyers belongs to one of eight firms. Covers come as close as they like, but never win."""
    costs, buyer = Costs(rng, tenders, firms=8, bidders=4), rng.integers(40, size=tenders)
    costs.record("buyer", buyer)
    costs.appeal[np.arange(tenders), buyer % 8] = np.inf
    return rig(costs.compete(), np.arange(8), covers=(0, 0.08), winner=lambda _: buyer % 8).award()


@market(Truth.COLLUSION)
def close_rotation(rng: Generator, tenders: int) -> Sample:
    """All six firms take turns, with covers that come as close as they like."""
    bids = Costs(rng, tenders, firms=6, bidders=4).compete()
    return rig(bids, np.arange(6), covers=(0, 0.08), winner=in_turn).award()


@market(Truth.COLLUSION)
def part_time_ring(rng: Generator, tenders: int) -> Sample:
    """Five of sixteen rig only the larger half of the tenders, and compete for the rest."""
    costs = Costs(rng, tenders)
    bids = costs.compete()
    return rig(bids, recruit(bids, 5), where=costs.size[:, 0] > 0).award()


@market(Truth.COLLUSION)
def steered_average(rng: Generator, tenders: int) -> Sample:
    """Where the bid nearest to the average wins, eight of forty enter together and bid high to drag it."""
    costs = Costs(rng, tenders, firms=40, bidders=14)
    ring = rng.choice(costs.firms, 8, replace=False)
    costs.cost /= 5
    costs.appeal[:, ring] += rng.choice([-3, 3], (tenders, 1))
    bids = rig(costs.compete(), ring, covers=(0.02, 0.03), winner=in_turn, markup=0.06)
    return bids.award_near_average()


@market(Truth.COLLUSION)
def uniform_markup(rng: Generator, tenders: int) -> Sample:
    """All sixteen add 15% to their own competitive bids. Only the estimate could show it."""
    bids = Costs(rng, tenders).compete()
    bids.price *= 1.15
    meetings(bids, np.arange(16))
    return bids.award()


@market(Truth.COLLUSION)
def group_markup(rng: Generator, tenders: int) -> Sample:
    """Five of sixteen add 15% to their own competitive bids, just as five dear firms would."""
    bids = Costs(rng, tenders).compete()
    ring = recruit(bids, 5)
    bids.price[:, ring] *= 1.15
    meetings(bids, ring)
    return bids.award()


@market(Truth.COLLUSION)
def market_sharing(rng: Generator, tenders: int) -> Sample:
    """Five of sixteen never meet: the cheapest of those that would enter does, and the others stay out."""
    return _shared_out(Costs(rng, tenders), since=0)


@market(Truth.COLLUSION)
def late_market_sharing(rng: Generator, tenders: int) -> Sample:
    """Five of sixteen meet as rivals for half of the tenders, and then never again."""
    return _shared_out(Costs(rng, tenders), since=tenders // 2)


def _shared_out(costs: Costs, since: int) -> Sample:
    ring, entrants = costs.rng.choice(costs.firms, 5, replace=False), costs.entrants()
    rigged = since + np.flatnonzero(entrants[since:, ring].sum(axis=1) >= 2)
    entrants[since:] = leave_to(entrants[since:], ring, costs.cost[since:, ring])
    bids = costs.compete(entrants)
    bids.members, bids.rigged = set(ring.tolist()), set(rigged.tolist())
    return bids.award()
