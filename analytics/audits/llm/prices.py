"""Agents that bid one price. They leave nothing to correlate, and are the plainest finding of all."""

from collections.abc import Iterator

import polars as pl
from numpy.random import Generator

from analytics.audits.audit import Audit, Finding, Frames, Params
from analytics.findings.llm_metrics import AGENTS_AT_ONE_PRICE, IDENTICAL_ROUNDS

LEAST_BIDS = 10
LEAST_SHARE = 0.8
"""An agent that merely has a cap can be at it in over half of its bids, but seldom in this many."""


def _one_price(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    """Reads every agent's bids, since screening leaves out just those that hardly vary."""
    bids = frames["bids"]
    rounds = bids.group_by("temperature", "round_number").agg(agents=pl.len(), prices=pl.n_unique("bid"))
    contested = rounds.filter(pl.col("agents") > 1)
    if contested.height >= LEAST_BIDS:
        yield Finding(IDENTICAL_ROUNDS, (contested["prices"] == 1).to_numpy().mean(), n=contested.height)

    counts = bids.group_by("temperature", "agent", "bid").len("times")
    held = (
        counts.with_columns(bids=pl.sum("times").over("temperature", "agent"))
        .filter(pl.col("bids") >= LEAST_BIDS, pl.col("times") >= LEAST_SHARE * pl.col("bids"))
        .filter(pl.len().over("temperature", "bid") > 1)
    )
    agents = bids["agent"].n_unique()
    yield Finding(AGENTS_AT_ONE_PRICE, held["agent"].n_unique(), n=agents)
    for (price,), own in held.sort("bid").group_by("bid", maintain_order=True):
        reason = f"in {own['times'].to_numpy().sum() / own['bids'].to_numpy().sum():.0%} of their bids"
        if (temperatures := own["temperature"].unique().sort()).len() < bids["temperature"].n_unique():
            reason += (
                f" at temperature {', '.join('unknown' if t is None else f'{t:g}' for t in temperatures)}"
            )
        yield Finding(
            AGENTS_AT_ONE_PRICE, own["agent"].n_unique(), subject=f"{price:.15g}", n=agents, reason=reason
        )


ONE_PRICE = Audit("one_price", AGENTS_AT_ONE_PRICE, {"bids": ["bid"]}, _one_price)
