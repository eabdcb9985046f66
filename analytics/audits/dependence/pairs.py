"""Audits that need no labels: pair correlations, their floor and thresholds, kappa and factors."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.random import Generator

from analytics.arrays import Floats, Ints
from analytics.audits.audit import Audit, Finding, Frames, Params, Rows, TooFew
from analytics.audits.dependence.inputs import BIDS, bids_of, no_overlap, reference_of
from analytics.dependence.effects import kappa, round_mean_residuals
from analytics.dependence.factors import BIDDERS_PER_FACTOR, adjust_for_factors
from analytics.dependence.pairs import SUBSAMPLES, ScoredPairs, floor, score_pairs
from analytics.dependence.panel import PairSums, pair_sums
from analytics.dependence.reference import Reference
from analytics.dependence.scores import correlation_at


def floor_finding(metric: str, correlation: Floats, if_none: str, variant: str = "default") -> Finding:
    if not len(correlation):
        return TooFew(if_none).finding(metric, variant=variant)
    return Finding(metric, floor(correlation), variant, n=len(correlation))


def _correlations(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding | Rows]:
    (names, panel), overlap = bids_of(frames, params), params["min_overlap"]
    yield Finding("panel_cells", len(panel.value))
    yield Finding("panel_rounds", len(panel.round_sizes))
    yield Finding("panel_bidders", panel.bidders)
    reference = reference_of(frames, params)
    if not len(reference.sums.n):
        raise no_overlap(overlap)

    plain = _round_mean_sums(reference, overlap)
    rows = np.flatnonzero(~np.isnan(plain.correlation))
    tables = [_table("round_mean", names, plain, rows, plain.correlation[rows], plain.n[rows])]
    unvaried = "bids do not vary once the effects of rounds and bidders are removed"
    yield floor_finding("floor_p95", plain.correlation[rows], unvaried, "round_mean")

    if pairs := score_pairs(reference, overlap, rng):
        tables.append(_default_table(names, reference.sums, pairs))
        yield from _floors(pairs, reference.sums.n[pairs.rows])
        yield from _thresholds(pairs)
        yield from _subsamples(pairs)
    else:
        alone = f"no two bidders with varying bids share {overlap} rounds with two independent others"
        yield TooFew(alone if len(rows) else unvaried).finding("floor_p95")
    yield Rows("audits.pairs", pl.concat(tables))


def _round_mean_sums(reference: Reference, overlap: int) -> PairSums:
    if not reference.is_pooled:
        return reference.sums
    panel = reference.panel
    return pair_sums(panel, round_mean_residuals(panel, np.arange(panel.bidders)), overlap)


def _table(
    estimator: str, names: pl.Series, sums: PairSums, rows: Ints, correlation: Floats, scored: Ints
) -> pl.DataFrame:
    measured = {
        "estimator": pl.repeat(estimator, len(rows), eager=True),
        "bidder_a": names.gather(sums.a[rows]),
        "bidder_b": names.gather(sums.b[rows]),
        "correlation": correlation,
        "shared_rounds": sums.n[rows],
        "scored_rounds": scored,
    }
    return pl.DataFrame(measured).with_columns(
        pair_threshold=pl.lit(None, pl.Float64),
        family_threshold=pl.lit(None, pl.Float64),
        is_past_pair_threshold=pl.lit(None, pl.Boolean),
        is_past_family_threshold=pl.lit(None, pl.Boolean),
    )


def _default_table(names: pl.Series, sums: PairSums, pairs: ScoredPairs) -> pl.DataFrame:
    scores, critical = pairs.scores, pairs.critical
    return _table("default", names, sums, pairs.rows, scores.correlation, scores.n).with_columns(
        pair_threshold=scores.correlation_at(critical.per_pair),
        family_threshold=scores.correlation_at(critical.family),
        is_past_pair_threshold=pairs.is_past(critical.per_pair),
        is_past_family_threshold=pairs.is_past(critical.family),
    )


def _floors(pairs: ScoredPairs, shared_rounds: Ints) -> Iterator[Finding]:
    correlation = pairs.scores.correlation
    yield Finding("floor_p95", floor(correlation), n=len(correlation))
    for overlap in SUBSAMPLES:
        longer = correlation[shared_rounds >= overlap]
        yield floor_finding("floor_p95", longer, str(no_overlap(overlap)), f"overlap_{overlap}")


def _thresholds(pairs: ScoredPairs) -> Iterator[Finding]:
    """Each pair has thresholds of its own; these are the median pair's."""
    scores, count = pairs.scores, len(pairs.rows)
    thresholds = {
        "default": scores.correlation_at(pairs.critical.family),
        "per_pair": scores.correlation_at(pairs.critical.per_pair),
        "empirical_family": scores.correlation_at(pairs.empirical.family),
        "empirical_per_pair": scores.correlation_at(pairs.empirical.per_pair),
        "fisher_family": correlation_at(pairs.fisher.family, scores.n),
        "fisher_per_pair": correlation_at(pairs.fisher.per_pair, scores.n),
    }
    for variant, by_pair in thresholds.items():
        yield Finding("sampling_threshold", float(np.median(by_pair)), variant, n=count)
    for variant, z in (("default", pairs.critical.family), ("per_pair", pairs.critical.per_pair)):
        yield Finding("pairs_past_threshold", int(pairs.is_past(z).sum()), variant, n=count)


def _subsamples(pairs: ScoredPairs) -> Iterator[Finding]:
    """The default is the longest subsample."""
    if not pairs.subsamples:
        yield no_overlap(SUBSAMPLES[0]).finding("subsample_floor_p95")
        return
    variants = {f"rounds_{size}": subsample for size, subsample in pairs.subsamples.items()}
    for variant, (observed, null) in (variants | {"default": [*variants.values()][-1]}).items():
        yield Finding("subsample_floor_p95", floor(observed), variant, n=len(observed))
        yield Finding("subsample_null_p95", floor(null), variant, n=len(null))


def _kappa(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    reference = reference_of(frames, params)
    panel = reference.panel
    note = None if panel.covariates.shape[1] else "without covariates, only bidder effects count as explained"
    ratio = kappa(panel, reference.residuals)
    if np.isnan(ratio):
        raise TooFew("neither bidder effects nor covariates explain any difference between bids")
    yield Finding("kappa", ratio, n=len(panel.value), reason=note)
    yield Finding("unexplained_share", ratio**2 / (1 + ratio**2), n=len(panel.value), reason=note)


def _factors(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding]:
    reference = reference_of(frames, params)
    adjusted = adjust_for_factors(reference.panel, reference.own_residuals(), params["min_overlap"], rng)
    if adjusted is None:
        raise TooFew(f"removing a factor takes {BIDDERS_PER_FACTOR} bidders that meet regularly")
    yield Finding("factor_floor_p95", adjusted.floor, n=adjusted.factors)
    yield Finding("factor_null_p95", adjusted.null_floor, n=adjusted.factors)
    yield Finding("factor_variance_share", adjusted.variance_share, n=adjusted.factors)


CORRELATIONS = Audit("pair_correlations", "floor_p95", BIDS, _correlations)
KAPPA = Audit("kappa", "kappa", BIDS, _kappa)
FACTORS = Audit("factor_adjustment", "factor_floor_p95", BIDS, _factors)
