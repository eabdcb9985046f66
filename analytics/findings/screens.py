"""A procurement market and the conclusion on each of its screens, in sentences."""

import math
from collections.abc import Iterator

from analytics.findings.results import Result, Results


def sentences(results: Results) -> list[str]:
    conclusions = [row for row in results.all("conclusion") if row.status != "missing_input"]
    return [
        *_market(results),
        *(conclusion(results, row) for row in conclusions),
        *_without_anchors(results),
    ]


def conclusion(results: Results, row: Result) -> str:
    """What a screen's row of the metric `conclusion` says, and the figures behind it."""
    screen = row.subject
    opening = f"Screen {screen}: " if screen else ""
    within, chance, detectable = (
        results.value(metric, subject=screen)
        for metric in ("within_stratum_auc", "chance_auc", "detectable_auc")
    )
    raw = "".join(_raw(results, screen))
    if row.value is None or row.p_value is None:
        return f"{opening}too little data for a conclusion, since {row.reason}.{raw}"
    among = f"{raw} Among firms with equal opportunity it scores {within:.2f}"
    p = _p(row.p_value)
    if row.value:
        return (
            f"{opening}signal beyond opportunity.{among}, where chance gives {chance:.2f} ({p}). "
            "That shows association with convicted firms, not conduct."
        )
    shown = f" A signal that adds {detectable - 0.5:.2f} would have shown 4 times in 5." if detectable else ""
    return (
        f"{opening}no signal beyond opportunity.{among}, "
        f"no more than chance gives there ({chance:.2f} on average; {p}).{shown}"
    )


def _p(value: float) -> str:
    if value < 0.001:
        return "p < 0.001"
    return "p > 0.99" if value > 0.99 else f"p = {value:.{4 if value < 0.1 else 2}f}".rstrip("0")


def _raw(results: Results, screen: str | None) -> Iterator[str]:
    raw = results.get("raw_auc", subject=screen)
    if raw is None or raw.value is None:
        return
    yield f" It scores AUC {raw.value:.2f} (95% interval {raw.ci_low:.2f} to {raw.ci_high:.2f})"
    if raw.n != results.value("candidates"):
        yield f" on the {raw.n:,} candidates that it covers"
    if (volume := results.value("scored_volume_only_auc", subject=screen)) is not None:
        yield f"; if firms met at random, bidding often would score {volume:.2f} by itself"
    yield "."


def _market(results: Results) -> Iterator[str]:
    firms, losers, anchors, candidates, cobidders, frequent = map(
        results.value, ("firms", "always_losers", "anchors", "candidates", "cobidders", "frequent_losers")
    )
    if firms is None:
        return
    counts = f"Of {firms:,.0f} firms, {losers:,.0f} never won"
    if (bar := results.value("frequent_loser_threshold")) is not None:
        counts += (
            f" and {frequent:,.0f} of those are frequent losers ({math.ceil(bar):,} or more tender-items)"
        )
    if cobidders is None:
        yield f"{counts}."
    else:
        yield (
            f"{counts}. Of the {candidates:,.0f} candidates (never won, not convicted), {cobidders:,.0f} are "
            f"cobidders: they shared a tender-item with an anchor (a convicted firm; {anchors:,.0f} bid here)."
        )


def _without_anchors(results: Results) -> Iterator[str]:
    missing = next((row for row in results.all("conclusion") if row.status == "missing_input"), None)
    if missing is None:
        return
    yield f"No screen can be judged yet: {missing.reason}."
    if aucs := [row.value for row in results.all("volume_only_auc") if row.value is not None]:
        low, high = f"{min(aucs):.2f}", f"{max(aucs):.2f}"
        cv, span = results.value("participation_cv"), low if low == high else f"{low} to {high}"
        yield (
            f"Participation has a CV of {cv:.2f}, so once there are anchors, "
            f"bidding often would score an AUC of about {span} by itself."
        )
