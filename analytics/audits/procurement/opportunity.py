"""What opportunity explains, and what a screen keeps when it is held fixed (sections 1, 3, 14.1 and 14.2)."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from analytics.arrays import Bools, Floats, Ints
from analytics.audits.audit import Audit, Finding, Frames, Params, Rows, TooFew
from analytics.audits.procurement.inputs import (
    EXPOSED,
    Screen,
    anchored_market,
    auc_finding,
    each_screen,
    require_classes,
    screen_audit,
    share_finding,
)
from analytics.findings import screen_metrics as metrics
from analytics.findings.metric import Metric
from analytics.ranking.bins import DECILES, quantile_bins
from analytics.ranking.delong import delong_within
from analytics.ranking.metrics import auc
from analytics.ranking.strata import matched_auc
from analytics.screening.exposure import CellContact, cell_contact
from analytics.screening.flag import flag_gap
from analytics.screening.increment import nested_increment
from analytics.screening.market import Participation
from analytics.screening.power import step_for

GRAIN_VARIANTS = {"coarse": "coarse", "default": "medium", "strict": "strict"}
CONTROL_AUC = 0.75


def contact_by_cell(frames: Frames, grain: str) -> CellContact:
    return cell_contact(anchored_market(frames), grain)


def within_finding(
    metric: Metric, score: Floats | Ints, label: Bools, exposure: Floats | Ints, variant: str = "default"
) -> Finding:
    """The AUC within deciles of an exposure, among the firms that have any."""
    rows = exposure > 0
    try:
        require_classes(label[rows], EXPOSED)
    except TooFew as refusal:
        return refusal.finding(metric, variant=variant)
    estimate = delong_within(score[rows], label[rows], quantile_bins(exposure[rows], DECILES))
    return share_finding(metric, estimate, int(rows.sum()), variant)


def increment_finding(metric: Metric, market: Participation, screen: Screen) -> Finding:
    exposed, _ = screen.exposed(market)
    require_classes(exposed.label, EXPOSED)
    gain = nested_increment(exposed.score, market.exposure[exposed.firms], exposed.label)
    low, high = gain.interval
    return Finding(metric, gain.value, ci_low=low, ci_high=high, p_value=gain.p_value, n=len(exposed.label))


def _tiers(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    market = anchored_market(frames)
    rows, contact = market.is_candidate, frames.shared(contact_by_cell, "medium")
    label, exposure = market.is_cobidder[rows], market.exposure[rows]
    require_classes(label)
    tiers: dict[str, Floats | Ints] = {
        "default": market.exposure,
        "observed_contact": market.contacts,
        "plug_in": contact.plug_in(),
        "leave_one_out": contact.leave_one_out(),
        "other_items": contact.other_items(),
    }
    for variant, tier in tiers.items():
        yield auc_finding(metrics.EXPOSURE_AUC, tier[rows], label, variant)
    yield auc_finding(metrics.EXPOSURE_AUC, exposure[exposure > 0], label[exposure > 0], "exposed")
    planted = (
        rng.standard_normal(len(label))[np.lexsort((label, exposure)).argsort()]
        + step_for(CONTROL_AUC) * label
    )
    yield within_finding(metrics.POSITIVE_CONTROL_AUC, planted, label, exposure)
    yield within_finding(
        metrics.POSITIVE_CONTROL_AUC, market.contacts[rows], label, exposure, "observed_contact"
    )


def _granularity(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding | Rows]:
    def sweep(screen: Screen) -> Iterator[Finding]:
        axes = {v: frames.shared(contact_by_cell, g).leave_one_out() for v, g in GRAIN_VARIANTS.items()}
        axes["other_items"] = frames.shared(contact_by_cell, "medium").other_items()
        for variant, axis in axes.items():
            yield within_finding(
                metrics.GRANULARITY_AUC, screen.score, screen.label, axis[screen.firms], variant
            )

    return each_screen(frames, metrics.GRANULARITY_AUC, sweep)


def _increment(market: Participation, screen: Screen, rng: Generator) -> Iterator[Finding]:
    yield increment_finding(metrics.NESTED_INCREMENT, market, screen)


def _matching(market: Participation, screen: Screen, rng: Generator) -> Iterator[Finding]:
    exposed, stratum = screen.exposed(market)
    score, label = exposed.score, exposed.label
    require_classes(label, EXPOSED)
    matched = np.isin(stratum, np.intersect1d(stratum[label], stratum[~label]))
    n = int(matched.sum())
    yield Finding(metrics.CEM_AUC, matched_auc(score, label, stratum), n=n)
    yield Finding(metrics.CEM_AUC, auc(score[matched], label[matched]), "unweighted", n=n)
    flag = screen.flag(market.is_frequent_loser)[market.exposure[screen.firms] > 0]
    yield Finding(metrics.CEM_FLAG_GAP, flag_gap(flag, label, stratum), n=len(label))


EXPOSURE_TIERS = Audit("exposure_tiers", metrics.EXPOSURE_AUC, {}, _tiers)
GRANULARITY = Audit("granularity", metrics.GRANULARITY_AUC, {}, _granularity)
NESTED_INCREMENT = screen_audit("nested_increment", metrics.NESTED_INCREMENT, _increment)
MATCHING = screen_audit("matching", metrics.CEM_AUC, _matching)
