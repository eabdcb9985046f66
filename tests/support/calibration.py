"""How often the conclusion claims signal, over many simulated markets."""

import numpy as np
import polars as pl

from analytics.audits.procurement.conclusion import Trial
from analytics.audits.procurement.inputs import market_of, screens_of
from analytics.draws import add_one_p
from analytics.ranking.metrics import auc
from analytics.screening.chance import LEVEL
from analytics.simulate.procurement import simulate_market
from tests.support.procurement import frames_of


def claims(design, seeds):
    """Per screen: its mean figures, and the share of markets in which it is said to have signal."""
    rows = [row for seed in seeds for row in _one_market(design, np.random.default_rng(seed))]
    return pl.DataFrame(rows).group_by("screen").mean().sort("screen")


def _one_market(design, rng):
    frames = frames_of(*simulate_market(rng, design))
    market, screens = market_of(frames), screens_of(frames)
    # Each simulated screen scores every firm, so one null serves them all.
    chance = Trial(market, rng).chance(screens[0])
    verdicts = chance.judge(np.array([screen.exposed(market)[0].score for screen in screens]))
    for screen, verdict in zip(screens, verdicts, strict=True):
        observed, null = verdict.test
        yield {
            "screen": screen.name,
            "cobidders": screen.label.sum(),
            "raw_auc": auc(screen.score, screen.label),
            "within_stratum_auc": observed,
            "claimed": bool(verdict.has_signal),
            "without_allowance": bool(add_one_p(null - verdict.allowance, observed) <= LEVEL),
        }
