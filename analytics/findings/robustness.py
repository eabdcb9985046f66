"""What the audits of labels, timing, cases, cost, prices and survival found, in a few sentences."""

import math
from collections.abc import Iterator

from analytics.findings.results import Result, Results

BUILT_IN = "frequent_loser"
NEARLY_A_FUNCTION = 0.9
A_FUNCTION = 0.995
MUST_SURVIVE = 0.75
"""The share of a screen's AUC above 0.5 that must outlast the largest case."""

_LABELS = (
    ("Being a cobidder", "the number of tenders entered", ("default",)),
    ("Being an anchor", "the number of tenders entered", ("anchor",)),
    ('The "collusive" label', "the presence of anchors", ("collusive_by_count", "collusive_by_share")),
)


def sentences(results: Results) -> list[str]:
    parts = (_labels, _timing, _cases, _cost, _prices, _survival)
    return [sentence for part in parts for sentence in part(results)]


def _labels(results: Results) -> Iterator[str]:
    for label, predictor, variants in _LABELS:
        auc = max(results.value("label_participation_auc", variant) or 0 for variant in variants)
        if auc >= NEARLY_A_FUNCTION:
            yield (
                f"{label} is {'a mere' if auc >= A_FUNCTION else 'nearly a'} function of participation: "
                f"{predictor} alone predicts it with AUC {auc:.2f}, so matching it is no evidence of collusion."
            )


def _timing(results: Results) -> Iterator[str]:
    if row := _found(results, "frozen_label_auc"):
        cut = results.value("cut_year", subject=BUILT_IN)
        unseen = results.value("unrankable_share", subject=BUILT_IN)
        yield (
            f"Frozen at the end of {cut:.0f}, {BUILT_IN} foretells later contact with an anchor with a raw AUC "
            f"of {_estimate(row)}" + (f"; {unseen:.1%} of cobidders had yet to bid." if unseen else ".")
        )


def _cases(results: Results) -> Iterator[str]:
    for pooled in results.all("case_left_out_auc"):
        row = results.get("case_left_out_auc", subject=pooled.subject)
        if pooled.variant != "none" or row is None or row.value is None or pooled.value is None:
            continue
        is_clear = (pooled.ci_low or 0) > 0.5 and (row.ci_high or 0) < pooled.value
        if is_clear and row.value - 0.5 < MUST_SURVIVE * (pooled.value - 0.5):
            share = results.value("case_share", subject=row.subject)
            yield (
                f"The screen {row.subject} leans on the largest case, which has {share:.0%} of the cobidders: "
                f"without it, the raw AUC falls from {pooled.value:.2f} to {_estimate(row)}."
            )


def _cost(results: Results) -> Iterator[str]:
    firms, bid_rows = (
        results.value(f"gate_{cost}_reduction", subject=BUILT_IN) or 0 for cost in ("firm", "bid_row")
    )
    if firms and (row := _found(results, "gate_recall")):
        yield (
            f"The top {row.n:,} of {BUILT_IN} are {1 - firms:.0%} of the candidates and {row.value:.0%} of "
            f"the cobidders, and their tenders hold {1 - bid_rows:.0%} of the bids in all candidates' tenders."
        )


def _prices(results: Results) -> Iterator[str]:
    if broad := _found(results, "price_effect"):
        overlap = _found(results, "price_att")
        within = f", and by {_percent(overlap)} within comparable cells" if overlap else ""
        yield (
            f"Where a frequent loser bids, the prices of like goods differ by {_percent(broad)}{within}. "
            "That is an association, not an overcharge."
        )


def _survival(results: Results) -> Iterator[str]:
    if row := _found(results, "exit_hazard_ratio"):
        yield f"Frequent losers stop bidding at {_estimate(row)} times the rate of other always-losers."


def _found(results: Results, metric: str) -> Result | None:
    """The built-in screen's main figure, where there is one."""
    row = results.get(metric, subject=BUILT_IN)
    return row if row and row.status == "ok" else None


def _estimate(row: Result) -> str:
    return f"{row.value:.2f} (95% interval {row.ci_low:.2f} to {row.ci_high:.2f})"


def _percent(row: Result) -> str:
    """A difference of log prices, and its interval."""
    value, low, high = (math.expm1(figure or 0) for figure in (row.value, row.ci_low, row.ci_high))
    return f"{value:+.1%} (95% interval {low:+.1%} to {high:+.1%})"
