"""How much of a raw AUC is owed to participation alone."""

from collections.abc import Iterator

import polars as pl
from numpy.random import Generator

from analytics.audits.audit import Audit, CannotRun, Finding, Frames, Params, Rows, TooFew
from analytics.audits.procurement.inputs import (
    EXPOSED,
    MIN_CLASS,
    Screen,
    anchored_market,
    market_of,
    require_classes,
    screen_audit,
)
from analytics.findings import screen_metrics as metrics
from analytics.ranking.metrics import auc
from analytics.ranking.strata import within_stratum_auc
from analytics.screening.inflation import (
    BASE_RATES,
    CVS,
    PAPER_NOISE_SD,
    inflation_surface,
    participation_cv,
    volume_only_auc,
)
from analytics.screening.market import Participation


def _volume(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding | Rows]:
    market = market_of(frames)
    losers, volume = market.tenders_count[market.wins == 0], market.tenders_count[market.is_candidate]
    if len(volume) < 2 * MIN_CLASS:
        raise TooFew(
            f"there are {len(volume)} candidates (firms that only lost), and it takes {2 * MIN_CLASS}"
        )
    cv = participation_cv(losers)
    yield Finding(metrics.PARTICIPATION_CV, cv, n=len(losers))
    for rate in BASE_RATES:
        yield Finding(
            metrics.VOLUME_ONLY_AUC, volume_only_auc(volume, rate), f"base_rate={rate}", n=len(volume)
        )
    surface = _surface(CVS, BASE_RATES, is_market=False)
    try:
        label = anchored_market(frames).is_cobidder[market.is_candidate]
        require_classes(label)
    except CannotRun as refusal:
        yield refusal.finding(metrics.VOLUME_ONLY_AUC)
    else:
        rate = float(label.mean())
        place = _surface((cv,), (rate,), is_market=True)
        surface = pl.concat([surface, place])
        yield Finding(metrics.BASE_RATE, rate, n=len(volume))
        yield Finding(metrics.VOLUME_ONLY_AUC, volume_only_auc(volume, rate), n=len(volume))
        yield Finding(metrics.SURFACE_AUC, place["raw_auc"].item())
        yield Finding(metrics.SURFACE_AUC, place["noisy_auc"].item(), "noisy")
    yield Rows("audits.inflation_surface", surface)


def _surface(cvs: tuple[float, ...], base_rates: tuple[float, ...], *, is_market: bool) -> pl.DataFrame:
    noisy = inflation_surface(cvs, base_rates, PAPER_NOISE_SD)["raw_auc"]
    surface = inflation_surface(cvs, base_rates)
    return surface.select("cv", "base_rate", "raw_auc", noisy_auc=noisy, is_market=is_market)


def _inflation(market: Participation, screen: Screen, rng: Generator) -> Iterator[Finding]:
    exposed, stratum = screen.exposed(market)
    require_classes(exposed.label, EXPOSED)
    within = within_stratum_auc(exposed.score, exposed.label, stratum)
    yield Finding(metrics.INFLATION, auc(screen.score, screen.label) - within, n=len(screen.firms))
    volume = market.tenders_count[screen.firms]
    yield Finding(metrics.SCORED_VOLUME_ONLY_AUC, volume_only_auc(volume, screen.label.mean()), n=len(volume))


VOLUME = Audit("volume", metrics.VOLUME_ONLY_AUC, {}, _volume)
INFLATION = screen_audit("inflation", metrics.INFLATION, _inflation)
