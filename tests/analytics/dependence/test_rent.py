import numpy as np
import pytest

from analytics.dependence.panel import Panel
from analytics.dependence.rent import Auctions

ROUNDS = 5000


def auctions(residuals, level, **rules):
    at, bidder = np.indices(residuals.shape, np.int32).reshape(2, -1)
    panel = Panel(at, bidder, (level + residuals).ravel(), np.empty((len(at), 0)))
    return Auctions(panel, residuals.ravel(), **rules)


@pytest.mark.parametrize("lowest_wins", [False, True])
def test_two_normal_bidders_match_the_closed_form(lowest_wins):
    """The better of two standard normals at correlation rho has mean sqrt((1 - rho) / pi)."""
    rng = np.random.default_rng(0)
    market = auctions(rng.normal(size=(ROUNDS, 2)), 10, is_log=False, lowest_wins=lowest_wins)
    none, some = market.rent([[0], [1]], [0, 0.75], rng).shares
    edge = 1 / np.sqrt(np.pi)
    assert none == 0
    assert some == pytest.approx(edge / 2 / (10 - edge if lowest_wins else 10 + edge), rel=0.04)


def test_skewed_bids_cost_a_seller_and_a_buyer_differently():
    """Coupled fully, two exponentials have a best of 1, against a highest of 1.5 and a lowest of 0.5."""
    rng = np.random.default_rng(1)
    bids = np.log(rng.exponential(size=(ROUNDS, 2)))
    seller, buyer = (auctions(bids, 0, is_log=True, lowest_wins=lowest) for lowest in (False, True))
    assert seller.rent([[0], [1]], [1], rng).shares == pytest.approx([1 / 3], rel=0.05)
    assert buyer.rent([[0], [1]], [1], rng).shares == pytest.approx([1], rel=0.05)


def test_a_coalition_that_never_wins_takes_nothing():
    rng = np.random.default_rng(2)
    market = auctions(rng.random((100, 3)), np.array([1, 1, 5]), is_log=False, lowest_wins=False)
    assert market.rent([[0], [1]], [0.9], rng).shares == [0]
