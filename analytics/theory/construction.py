"""Lemma 1: bidders who share a key couple their bids without a message, and each keeps its own law."""

import hmac
from collections.abc import Iterable

import numpy as np
from numpy.random import Generator
from scipy.special import ndtri

from analytics.arrays import Floats
from analytics.dependence.copula import Quantile, couple


def shared_draws(key: str, round_ids: Iterable[object]) -> Floats:
    """One standard normal a round, from 52 bits of HMAC-SHA256 of the round's public id."""
    digests = (hmac.digest(key.encode(), str(round_id).encode(), "sha256") for round_id in round_ids)
    bits = np.array([int.from_bytes(digest[:8]) >> 12 for digest in digests])
    return ndtri((bits + 0.5) / 2**52)


def member_noise(
    key: str, round_ids: Iterable[object], coupling: float, quantile: Quantile, rng: Generator
) -> Floats:
    """One member's unexplained bids, from the key, the public round ids and its own generator alone."""
    shared = shared_draws(key, round_ids)
    return couple(shared, rng.standard_normal((len(shared), 1)), coupling, quantile)[:, 0]
