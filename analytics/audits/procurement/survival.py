"""Do flagged firms keep bidding, and losing, for longer than others? (Section 13.)"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import polars as pl
from numpy.random import Generator

from analytics.arrays import Ints
from analytics.audits.audit import Audit, CannotRun, Finding, Frames, Params, Rows, TooFew
from analytics.audits.procurement.inputs import anchored_market, market_of, screens_of
from analytics.audits.procurement.timing import history_of
from analytics.audits.procurement.variants import require_built_in, variant
from analytics.econometrics.survival import (
    HazardRatio,
    cox,
    discrete_hazard,
    dummies,
    kaplan_meier,
    require_events,
)
from analytics.findings import robustness_metrics as metrics
from analytics.findings.metric import Metric
from analytics.screening.flag import threshold
from analytics.screening.history import years_at_risk

Estimator = Callable[[pl.DataFrame, Ints], list[HazardRatio]]

BY_FLAG = (metrics.EXIT_HAZARD_RATIO,)
BY_CONTACT = (metrics.NON_COBIDDER_EXIT_HAZARD_RATIO, metrics.COBIDDER_EXIT_HAZARD_RATIO)


def _survival(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding | Rows]:
    for screen in screens_of(frames):
        try:
            require_built_in(screen, "as it stood in each year")
            rows = _firm_years(frames)
        except CannotRun as refusal:
            yield refusal.finding(BY_FLAG[0], subject=screen.name)
            continue
        yield Rows("audits.survival", _curves(rows, bool(market_of(frames).is_anchor.any())))
        for name, (design, estimator) in _designs(rows, history_of(frames).years[-1]).items():
            for ratios in (BY_FLAG, BY_CONTACT):
                findings = variant(name, ratios[-1], _ratios(frames, design, estimator, ratios))
                yield from (replace(finding, subject=screen.name) for finding in findings)


def _firm_years(frames: Frames) -> pl.DataFrame:
    """The candidates' active years, each with what the firm had become by the end of it."""
    market = market_of(frames)
    rows = years_at_risk(history_of(frames), market.is_candidate)
    if rows.is_empty():
        raise TooFew("no candidate bid before the last year, so none can be seen to leave")
    firm = rows["firm_id"].to_numpy()
    return rows.with_columns(
        exits=pl.col("years_away").is_null(),
        is_frequent=pl.col("lost") >= threshold(market.losses[market.is_always_loser]),
        is_cobidder=pl.col("met_anchor") > 0,
        ends_frequent=market.is_frequent_loser[firm],
        ends_cobidder=market.is_cobidder[firm],
    )


def _designs(rows: pl.DataFrame, last_year: int) -> dict[str, tuple[pl.DataFrame, Estimator]]:
    def away_for(years: int) -> pl.DataFrame:
        seen_out = rows.filter(pl.col("year") + years <= last_year)
        return seen_out.with_columns(exits=pl.col("exits") | (pl.col("years_away") >= years))

    hindsight = rows.with_columns(is_frequent="ends_frequent", is_cobidder="ends_cobidder")
    return {
        "default": (rows, _cloglog),
        "cox": (rows, _cox),
        "away_1_year": (away_for(1), _cloglog),
        "away_2_years": (away_for(2), _cloglog),
        "hindsight": (hindsight, _cloglog),
    }


def _ratios(
    frames: Frames, rows: pl.DataFrame, estimator: Estimator, ratios: Sequence[Metric]
) -> Iterator[Finding]:
    """A hazard ratio for each metric's group, against the always-losers that are not frequent."""
    group = rows["is_frequent"].to_numpy() * 1
    if ratios == BY_CONTACT:
        anchored_market(frames)
        group *= 1 + rows["is_cobidder"].to_numpy()
    require_events(rows["exits"].to_numpy(), group, len(ratios), [])
    for metric, fit in zip(ratios, estimator(rows, group), strict=True):
        yield Finding(metric, fit.ratio, ci_low=fit.ci_low, ci_high=fit.ci_high, p_value=fit.p_value, n=fit.n)


def _cloglog(rows: pl.DataFrame, group: Ints) -> list[HazardRatio]:
    exits, duration, year, firm = (
        rows[name].to_numpy() for name in ("exits", "active_years", "year", "firm_id")
    )
    return discrete_hazard(exits, group, (duration, year), firm)


def _cox(rows: pl.DataFrame, group: Ints) -> list[HazardRatio]:
    duration, exits = rows["active_years"].cast(pl.Float64).to_numpy(), rows["exits"].to_numpy()
    require_events(exits, group, group.max(), [rows["active_years"].to_numpy()])
    return cox(duration, exits, dummies(group), entry=duration - 0.5)


def _curves(rows: pl.DataFrame, has_anchors: bool) -> pl.DataFrame:
    group = (
        pl.when(~pl.col("is_frequent"))
        .then(pl.lit("infrequent"))
        .when("is_cobidder")
        .then(pl.lit("frequent_cobidder"))
        .otherwise(pl.lit("frequent_non_cobidder" if has_anchors else "frequent"))
    )
    return pl.concat(
        kaplan_meier(part["active_years"].to_numpy(), part["exits"].to_numpy())
        .rename({"duration": "active_years"})
        .with_columns(firm_group=pl.lit(name))
        for (name,), part in rows.group_by(group, maintain_order=True)
    )


SURVIVAL = Audit("survival", BY_FLAG[0], {"items": ("date",)}, _survival)
