"""What the audit of screens measures, and a procurement market and its screens in sentences."""

import math
from collections.abc import Iterator

from analytics.findings import screen_metrics as metrics
from analytics.findings.results import Results
from analytics.findings.verdicts import QUESTIONS, verdicts
from analytics.findings.words import counted

BUILT_IN = "frequent_loser"
VERDICT_AUDIT = "conclusion"
METRICS = vars(metrics)
VERDICT_METRICS = {metric: metric for question in QUESTIONS for metric in question.figures}


def sentences(results: Results) -> list[str]:
    return [
        *_market(results),
        *(sentence for screen in screen_names(results) for sentence in verdicts(results, screen)),
        *_unjudged(results),
    ]


def screen_names(results: Results) -> list[str]:
    """The built-in screen and the user's, without the scores that other audits have graded."""
    asked = (row for question in QUESTIONS for row in results.all(question.figures.verdict))
    return sorted({row.subject for row in asked if row.audit == VERDICT_AUDIT and row.subject})


def _market(results: Results) -> Iterator[str]:
    firms, losers, frequent = map(
        results.value, (metrics.FIRMS, metrics.ALWAYS_LOSERS, metrics.FREQUENT_LOSERS)
    )
    anchors, candidates, cobidders = map(
        results.value, (metrics.ANCHORS, metrics.CANDIDATES, metrics.COBIDDERS)
    )
    if firms is None:
        return
    said = f"Of {counted(firms, 'firm')}, {losers:,.0f} only ever lost"
    if (bar := results.value(metrics.FREQUENT_LOSER_THRESHOLD)) is not None:
        said += f", including {counted(frequent or 0, 'frequent loser')} ({math.ceil(bar):,} or more losses)"
    if unawarded := results.value(metrics.UNAWARDED_ITEMS):
        said += f". Nobody lost the {counted(unawarded, 'tender-item')} without an award"
    if cobidders is not None:
        said += (
            f". Those not convicted are {counted(candidates or 0, 'candidate')}, including "
            f"{counted(cobidders, 'cobidder')}. These are the company of the anchors (convicted firms; "
            f"{anchors:,.0f} bid here), with which they shared a tender-item"
        )
    if outside := results.value(metrics.ENTRIES_OUTSIDE_CONDUCT):
        said += f". That leaves out {counted(outside, 'bid')} that anchors made outside the dates of their conduct"
    yield f"{said}."


def _unjudged(results: Results) -> Iterator[str]:
    """Why some screens have no verdict at all."""
    screens = screen_names(results)
    reasons: dict[str, list[str]] = {}
    for screen in screens:
        rows = [
            row for question in QUESTIONS if (row := results.get(question.figures.verdict, subject=screen))
        ]
        if all(row.status == "missing_input" for row in rows):
            reasons.setdefault("; ".join(dict.fromkeys(str(row.reason) for row in rows)), []).append(screen)
    if firmless := results.get(metrics.CONCLUSION):
        yield f"No screen of firms can be judged, since {firmless.reason}."
    for reason, unjudged in reasons.items():
        which = "No screen can" if unjudged == screens else f"Screen {', '.join(unjudged)} cannot"
        yield f"{which} be judged yet: {reason}."
    aucs = [row.value for row in results.all(metrics.VOLUME_ONLY_AUC) if row.value is not None]
    if reasons and aucs:
        low, high = f"{min(aucs):.2f}", f"{max(aucs):.2f}"
        cv, span = results.value(metrics.PARTICIPATION_CV), low if low == high else f"{low} to {high}"
        yield (
            f"Participation has a CV of {cv:.2f}, so once there are anchors, "
            f"bidding often would score an AUC of about {span} by itself."
        )
