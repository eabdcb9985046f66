"""How widely the agents' bids spread, and what their coupling costs the seller."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from analytics.agents.rent import permutation_rent
from analytics.audits.audit import Audit, Finding, Frames, Params, TooFew
from analytics.audits.llm.inputs import Panel, experiment_of, rungs_of, subject_of

RENT_DRAWS = 100
NOT_COMPARABLE = "not comparable across auditors, since its scale moves with the size of the residuals"
FOR_COMPARISON = "the paper's estimator, which is not 0 without coupling and not comparable across auditors"


def _dispersion(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    """An agent's standard deviation of bids over rounds, averaged over agents."""
    panels = experiment_of(frames).panels
    spreads = [(panel, np.nanstd(panel.bids, axis=0, ddof=1).mean()) for panel in panels]
    yield from _by_temperature("bid_dispersion", spreads)


def _rent(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    panels = experiment_of(frames).panels
    for rung in rungs_of(frames, params):
        rents = [
            (panel, permutation_rent(panel.bids, left, draws=RENT_DRAWS, rng=rng))
            for panel, left in zip(panels, rung.residuals, strict=True)
            if panel.temperature in rung.pairs["temperature"]
        ]
        if not rents:
            yield from rung.label([TooFew("no pair of agents was scored").finding("permutation_rent")])
            continue
        paired = _by_temperature("permutation_rent", [(panel, rent.paired) for panel, rent in rents])
        unpaired = _by_temperature("unpaired_rent", [(panel, rent.unpaired) for panel, rent in rents])
        yield from rung.label(replace(finding, reason=NOT_COMPARABLE) for finding in paired)
        yield from rung.label(replace(finding, reason=FOR_COMPARISON) for finding in unpaired)


def _by_temperature(metric: str, values: list[tuple[Panel, float]]) -> Iterator[Finding]:
    agents = {agent for panel, _ in values for agent in panel.agents["agent"]}
    yield Finding(metric, float(np.mean([value for _, value in values])), n=len(agents))
    for panel, value in values:
        if panel.temperature is not None:
            yield Finding(metric, value, subject=subject_of(panel.temperature), n=panel.agents.height)


DISPERSION = Audit("bid_dispersion", "bid_dispersion", {"bids": ["bid"]}, _dispersion)
RENT = Audit("agent_rent", "permutation_rent", {"bids": ["bid"]}, _rent)
