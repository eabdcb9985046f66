"""The dependence audit of every pair of agents, on what the flexible auditor leaves of their bids.

By itself that audit is linear in the features, and would take a model's own curve for dependence.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.random import Generator

from analytics.agents.ladder import Auditor
from analytics.audits import dependence
from analytics.audits.audit import Audit, Finding, Frames, Params, Rows, TooFew
from analytics.audits.dependence.pairs import KAPPA
from analytics.audits.llm.experiment import experiment_of
from analytics.audits.llm.rungs import flexible_auditor, residuals_of


def _on_residuals(audit: Audit) -> Audit:
    def run(frames: Frames, params: Params, rng: Generator) -> Iterable[Finding | Rows]:
        unexplained = frames.shared(_unexplained, flexible_auditor(frames, params), params["log_bids"])
        return audit.run(unexplained, {**params, "log_bids": False}, rng)

    return replace(audit, run=run)


def _unexplained(frames: Frames, auditor: Auditor, log_bids: bool) -> Frames:
    """Residuals are standardised, or the warmest temperature would outweigh the others."""
    experiment = experiment_of(frames)
    bids = experiment.bids["bid"].to_numpy()
    left = residuals_of(experiment, np.log(np.where(bids > 0, bids, np.nan)) if log_bids else bids, auditor)
    cells = experiment.bids.with_columns(left=pl.Series(left, nan_to_null=True)).drop_nulls("left")
    if cells.is_empty():
        raise TooFew("no agent has enough bids that the features leave partly unexplained")
    conformed = cells.select(
        round=pl.struct("temperature", "round_number").rank("dense").cast(pl.Int64),
        bidder="agent",
        bid=pl.col("left") / pl.col("left").std().over("series"),
    ).sort("round", "bidder")
    return Frames(lambda name: conformed if name == "conformed_bids" else frames[name])


# Kappa compares what is explained with what is not, so it alone takes the bids as they are.
PAIRS = tuple(audit if audit is KAPPA else _on_residuals(audit) for audit in dependence.PAIRS)
