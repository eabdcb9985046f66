"""Is the label the score in disguise? (Section 6.)"""

from collections.abc import Iterator
from copy import deepcopy

import numpy as np
import polars as pl
from numpy.random import Generator

from analytics.audits.audit import Audit, Finding, Frames, Params, Rows
from analytics.audits.procurement.folds import SCHEMES, folds_of
from analytics.audits.procurement.inputs import Screen, anchored_market, each_screen, market_of
from analytics.audits.procurement.variants import ranked, require_built_in, variant
from analytics.findings import robustness_metrics as metrics
from analytics.findings.screens import BUILT_IN
from analytics.ranking.strata import within_stratum_auc


def _leakage(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding | Rows]:
    def within_folds(screen: Screen, scheme: str) -> Iterator[Finding]:
        fold = folds_of(frames, screen.firms, scheme, deepcopy(rng))
        yield Finding(metrics.FOLD_AUC, within_stratum_auc(screen.score, screen.label, fold), n=len(fold))

    def audit(screen: Screen) -> Iterator[Finding]:
        for scheme in SCHEMES:
            yield from variant(scheme, metrics.FOLD_AUC, within_folds(screen, scheme))
        yield from _direct_label(frames, screen)
        yield from _without_anchor_items(frames, screen)

    return each_screen(frames, metrics.DECONTAMINATED_AUC, audit)


def _direct_label(frames: Frames, screen: Screen) -> Iterator[Finding]:
    """The anchors themselves as the label, among all the firms that the screen scores."""
    market = market_of(frames)
    scored = (
        frames["scores"].filter(pl.col("screen") == screen.name, pl.col("score").is_finite()).drop_nulls()
    )
    label = market.is_anchor[scored["firm_id"].to_numpy()]
    yield from ranked(
        metrics.DIRECT_LABEL_AUC, scored["score"].to_numpy(), label, among="scored firms", kind="anchors"
    )
    if screen.name == BUILT_IN:
        yield from ranked(
            metrics.DIRECT_LABEL_AUC,
            market.is_frequent_loser * 1,
            market.is_anchor,
            "flag",
            "firms",
            "anchors",
        )


def _without_anchor_items(frames: Frames, screen: Screen) -> Iterator[Finding]:
    """The score rebuilt without the tender-items that define the label."""
    require_built_in(screen, "without the tenders that hold an anchor")
    market = market_of(frames)
    others = (market.tenders_count - market.contacts)[screen.firms]
    score, left = np.log1p(others), others > 0
    yield from ranked(
        metrics.DECONTAMINATED_AUC, score[left], screen.label[left], among="candidates with other tenders"
    )
    yield from ranked(metrics.DECONTAMINATED_AUC, score, screen.label, "all_candidates")


def _labels(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    """How well each label is told by who entered what, with no screen and no price."""
    market = anchored_market(frames)
    volume, candidates = market.tenders_count, market.is_candidate
    yield from ranked(metrics.LABEL_PARTICIPATION_AUC, volume[candidates], market.is_cobidder[candidates])
    yield from ranked(metrics.LABEL_PARTICIPATION_AUC, volume, market.is_anchor, "anchor", "firms", "anchors")
    collusive = frames["items"]["collusive"]
    known = collusive.is_not_null().to_numpy()
    if known.any():
        label, anchors = collusive.drop_nulls().to_numpy(), market.anchors_in[known]
        for name, score in (
            ("collusive_by_count", anchors),
            ("collusive_by_share", anchors / market.bidders[known]),
        ):
            yield from ranked(
                metrics.LABEL_PARTICIPATION_AUC, score, label, name, "labelled tender-items", "collusive"
            )


LEAKAGE = Audit("leakage", metrics.DECONTAMINATED_AUC, {}, _leakage)
LABELS = Audit("label_participation", metrics.LABEL_PARTICIPATION_AUC, {}, _labels)
