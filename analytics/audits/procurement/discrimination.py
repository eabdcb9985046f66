"""How well a screen ranks cobidders before any adjustment, as a score and as a flag (sections 1 and 8)."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from analytics.arrays import Bools
from analytics.audits.audit import Audit, Finding, Frames, Params, TooFew
from analytics.audits.procurement.inputs import TOP, Screen, market_of, require_classes, screen_audit
from analytics.findings import screen_metrics as metrics
from analytics.ranking.bootstrap import bootstrap
from analytics.ranking.metrics import auc, average_precision, precision_at, recall_at
from analytics.screening.flag import USUAL_MULTIPLIER, flag_auc, threshold
from analytics.screening.market import Participation

RESAMPLES = 2_000
SHORTLISTS = {"default": TOP, "k=100": 100, "k=25": 25}
MULTIPLIERS = {"1.0x": 1.0, "default": USUAL_MULTIPLIER, "2.0x": 2.0, "3.0x": 3.0}


def _raw(market: Participation, screen: Screen, rng: Generator) -> Iterator[Finding]:
    score, label = screen.score, screen.label
    require_classes(label)
    resampled = bootstrap(score, label, draws=RESAMPLES, rng=rng)
    for metric, value, draws in (
        (metrics.RAW_AUC, auc(score, label), resampled.auc),
        (metrics.AVERAGE_PRECISION, average_precision(score, label), resampled.average_precision),
    ):
        low, high = np.quantile(draws, [0.025, 0.975])
        yield Finding(metric, value, ci_low=low, ci_high=high, n=len(label))
    for variant, k in SHORTLISTS.items():
        yield Finding(metrics.PRECISION_AT_K, precision_at(score, label, k), variant, n=min(k, len(label)))
        yield Finding(metrics.RECALL_AT_K, recall_at(score, label, k), variant, n=min(k, len(label)))


def _cutoffs(market: Participation) -> Iterator[tuple[str, float, Bools]]:
    """Each variant with its threshold and the firms at or above it."""
    is_loser = market.is_always_loser
    if not is_loser.any():
        raise TooFew("there are no always-losers")
    for variant, multiplier in MULTIPLIERS.items():
        bar = threshold(market.losses[is_loser], multiplier)
        yield variant, bar, is_loser & (market.losses >= bar)


def _thresholds(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    market = market_of(frames)
    never_won = market.wins == 0
    papers_bar = threshold(market.tenders_count[never_won])
    papers = (metrics.WITH_UNAWARDED, papers_bar, never_won & (market.tenders_count >= papers_bar))
    for variant, bar, is_frequent_loser in (*_cutoffs(market), papers):
        yield Finding(metrics.FREQUENT_LOSER_THRESHOLD, bar, variant)
        yield Finding(metrics.FREQUENT_LOSERS, int(is_frequent_loser.sum()), variant)


def _sweep(market: Participation, screen: Screen, rng: Generator) -> Iterator[Finding]:
    require_classes(screen.label)
    for variant, _, is_frequent_loser in _cutoffs(market):
        k = int(is_frequent_loser[screen.firms].sum())
        yield Finding(metrics.FLAG_AUC, flag_auc(screen.flag(is_frequent_loser), screen.label), variant, n=k)
        yield Finding(metrics.FLAG_PRECISION, precision_at(screen.score, screen.label, k), variant, n=k)
        yield Finding(metrics.FLAG_RECALL, recall_at(screen.score, screen.label, k), variant, n=k)


RAW_RANKING = screen_audit("raw_ranking", metrics.RAW_AUC, _raw)
THRESHOLDS = Audit("thresholds", metrics.FREQUENT_LOSER_THRESHOLD, {}, _thresholds)
CUTOFF_SWEEP = screen_audit("cutoff_sweep", metrics.FLAG_AUC, _sweep)
