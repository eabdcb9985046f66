"""Would the screen have worked in advance? (Sections 4 and 14.4.)"""

from collections.abc import Iterator
from statistics import fmean

from numpy.random import Generator

from analytics.arrays import Bools, Floats
from analytics.audits.audit import Audit, Finding, Frames, Params, Rows, TooFew
from analytics.audits.procurement.inputs import TOP, Screen, each_screen, market_of
from analytics.audits.procurement.variants import ranked, require_built_in
from analytics.findings import robustness_metrics as metrics
from analytics.findings.metric import Metric
from analytics.ranking.metrics import precision_at, recall_at
from analytics.screening.history import Frozen, History, freeze, history
from analytics.screening.market import Participation


def history_of(frames: Frames) -> History:
    """The market by year, provided that it spans two."""
    past = frames.shared(_history)
    if len(past.years) < 2:
        raise TooFew("all the dated tenders fall in one year")
    return past


def _history(frames: Frames) -> History:
    return history(market_of(frames), frames["entries"]["won"].to_numpy(), frames["items"]["year"])


def _timing(frames: Frames, params: Params, rng: Generator) -> Iterator[Finding | Rows]:
    def audit(screen: Screen) -> Iterator[Finding]:
        require_built_in(screen, "as it stood at a past date")
        market, past = market_of(frames), history_of(frames)
        cut = past.usual_cut if params["cut_year"] is None else params["cut_year"]
        first, last = past.years[[0, -1]]
        if not first <= cut < last:
            raise TooFew(f"cut_year is {cut}, but only {first} to {last - 1} leave tenders on both sides")
        frozen = freeze(past, cut)
        yield Finding(metrics.CUT_YEAR, cut)
        yield Finding(metrics.FROZEN_THRESHOLD, frozen.threshold, n=frozen.is_always_loser.sum())
        yield from _strict_split(market, frozen)
        yield from _frozen_label(market, past, frozen, cut)
        yield from _rolling_origin(market, past)

    return each_screen(frames, metrics.STRICT_AUC, audit)


def _strict_split(market: Participation, frozen: Frozen) -> Iterator[Finding]:
    label, pool = market.is_cobidder, frozen.is_always_loser & ~market.is_anchor
    universes = {
        "default": (pool, "always-losers at the cut"),
        "with_entrants": (pool | (~frozen.is_incumbent & ~market.is_anchor), "firms with no win at the cut"),
        "incumbents": (frozen.is_incumbent & ~market.is_anchor, "firms seen by the cut"),
        "all_firms": (~market.is_anchor, "firms"),
    }
    for name, (firms, among) in universes.items():
        yield from _with_top(metrics.STRICT_AUC, frozen.score[firms], label[firms], name, among)
    yield from ranked(
        metrics.STRICT_AUC,
        frozen.is_frequent_loser[pool] * 1,
        label[pool],
        "flag",
        "always-losers at the cut",
    )
    if label.any():
        yield Finding(metrics.UNRANKABLE_SHARE, 1 - frozen.is_incumbent[label].mean(), n=label.sum())


def _frozen_label(market: Participation, past: History, frozen: Frozen, cut: int) -> Iterator[Finding]:
    pool = frozen.is_always_loser & ~market.is_anchor
    before, after = (
        past.met_anchor[:, years].sum(axis=1) > 0 for years in (past.years <= cut, past.years > cut)
    )
    designs = {
        "default": (pool, after, "met an anchor after it"),
        "first_contact": (pool & ~before, after, "first met an anchor after it"),
        "retrospective": (pool, before, "had met an anchor by then"),
    }
    for name, (firms, label, kind) in designs.items():
        score = frozen.score[firms]
        yield from ranked(
            metrics.FROZEN_LABEL_AUC,
            score,
            label[firms],
            name,
            "always-losers at the cut",
            f"firms that {kind}",
        )


def _rolling_origin(market: Participation, past: History) -> Iterator[Finding]:
    """Freeze before each year, and look for the cobidders that met an anchor during it."""
    yearly: list[Finding] = []
    for column, year in enumerate(past.years[1:], 1):
        frozen = freeze(past, year - 1)
        label = market.is_cobidder & (past.met_anchor[:, column] > 0)
        pool = frozen.is_always_loser & ~market.is_anchor
        seen = (frozen.is_incumbent | (past.entered[:, column] > 0)) & ~market.is_anchor
        for auc, firms, among in (
            (metrics.ROLLING_AUC, pool, "earlier always-losers"),
            (metrics.ROLLING_ALL_FIRMS_AUC, seen, "firms"),
        ):
            yearly += _with_top(auc, frozen.score[firms], label[firms], f"year={year}", among)
    yield from yearly
    for metric in dict.fromkeys(finding.metric for finding in yearly):
        values = [f.value for f in yearly if f.metric == metric and f.value is not None]
        if values:
            yield Finding(metric, fmean(values), n=len(values))
        else:
            yield TooFew("no year has enough cobidders to rank").finding(metric)


def _with_top(auc: Metric, score: Floats, label: Bools, name: str, among: str) -> list[Finding]:
    findings = ranked(auc, score, label, name, among)
    if findings[0].status == "ok":
        k = min(TOP, len(label))
        findings.append(Finding(metrics.PRECISIONS_AT_K[auc], precision_at(score, label, k), name, n=k))
        findings.append(Finding(metrics.RECALLS_AT_K[auc], recall_at(score, label, k), name, n=k))
    return findings


TIMING = Audit("timing", metrics.STRICT_AUC, {"items": ("date",)}, _timing)
