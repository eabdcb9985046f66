"""The dependence audit of any repeated auction, in sentences. Bidding alike is never more than a resemblance."""

from collections.abc import Iterator
from math import comb, floor

from analytics.findings import dependence_metrics as metrics
from analytics.findings.concentration import SHARES, awards, concentration, largest_first, names_in
from analytics.findings.dependence_coverage import coverage, percent_of
from analytics.findings.metric import Metric
from analytics.findings.results import Result, Results
from analytics.findings.words import counted

METRICS = {
    metric: metric
    for metric in (*vars(metrics).values(), *(metric for shares in SHARES.values() for metric in shares))
    if isinstance(metric, Metric)
}
_FLOORS = (
    (metrics.CLEANED_FLOOR, "pairs of different operators that do not submit together"),
    (metrics.CROSS_FLOOR, "pairs of different operators"),
    (metrics.FLOOR, "pairs of bidders"),
)
_NAMED_PAIRS = 3
_ENOUGH_TESTED = 0.5
_BLIND_SPOTS = (
    "Correlation cannot see a ring whose members each add a margin to a bid of their own, stay out of each "
    "other's rounds, or make up the whole market."
)


def sentences(results: Results) -> list[str]:
    parts = (_concentration, _price_rule, coverage, _floor, _standouts, _counterfactual, _operators)
    return [sentence for part in parts for sentence in part(results)]


def without_standouts(results: Results) -> str:
    """What may be said where no pair of rivals stands out."""
    share = results.value(metrics.TESTED_SHARE) or 0
    if unattributed := results.value(metrics.UNATTRIBUTED):
        return (
            f"The market splits: in {counted(unattributed, 'pair')} of rivals, bids move together against the rest "
            "of the market. Correlation cannot say whether they are coupled or the larger side is, so no side "
            "is named. A ring that holds most of a market leaves this trace, and so do costs that a group shares."
        )
    if past := results.value(metrics.COUPLED_RIVALS):
        return (
            f"No pair of rivals stands out from the market's floor, though in {counted(past, 'pair')} the bids move "
            "together beyond sampling error. Shared costs or information do that, and so would a large, loose ring."
        )
    if share < _ENOUGH_TESTED:
        return f"With only {percent_of(share)} of meetings tested, it is not known whether rivals here bid alike."
    return f"No pair of rivals stands out in the {percent_of(share)} of meetings that were tested."


def _concentration(results: Results) -> Iterator[str]:
    if results.get(SHARES["awards"].hhi):
        return awards(results)
    return concentration(results, "leadership", "best bids", "bidders")


def _price_rule(results: Results) -> Iterator[str]:
    rule = results.get(metrics.BEST_PRICE_WINS)
    if not rule or rule.value is None or rule.value >= metrics.PRICE_RULE_SHARE:
        return
    said = f"The best price won {percent_of(rule.value)} of {counted(rule.n or 0, 'contested award')}"
    if (worst := results.value(metrics.BEST_PRICE_WINS, "worst_price") or 0) >= metrics.PRICE_RULE_SHARE:
        yield f"{said} and the worst {percent_of(worst)}, so the setting lowest_wins seems to be the wrong way round."
    else:
        yield f"{said}, so price does not decide them, and nothing that assumes it does was computed."


def _floor(results: Results) -> Iterator[str]:
    overall, threshold = results.get(metrics.FLOOR), results.value(metrics.THRESHOLD)
    lowest, typical = (
        results.value(metrics.SMALLEST_DETECTABLE, rule) for rule in ("default", "median_pair")
    )
    if (
        not (overall and (cleanest := _cleanest_floor(results)))
        or None in (threshold, typical)
        or lowest is None
    ):
        return
    row, pairs = cleanest
    if (row.n or 0) < metrics.PAIRS_FOR_A_FLOOR:
        yield f"Too few {pairs} could be scored ({row.n}) to say how alike bidders ordinarily are here."
    else:
        uncleaned = f" ({overall.value:.2f} among all {overall.n:,})" if row.n != overall.n else ""
        yield (
            f"Among {row.n:,} {pairs}, unexplained bids correlate at up to {row.value:.2f} in 19 cases of "
            f"20{uncleaned}. That is the market's floor; sampling error reaches {threshold:.2f} in a typical pair."
        )
        if _blocs_set_the_floor(results):
            yield "Tight blocs set that floor themselves, so pairs are judged against sampling error alone."
    if lowest >= 0.995:
        yield "No coupling could be told from the market's ordinary dependence and noise."
    else:
        yield (
            f"To stand out, the best-measured pair needs a correlation above {floor(100 * lowest) / 100:.2f}, "
            f"and a typical one {typical:.2f}."
        )


def _cleanest_floor(results: Results) -> tuple[Result, str] | None:
    rows = ((results.get(metric), pairs) for metric, pairs in _FLOORS)
    return next(((row, pairs) for row, pairs in rows if row and row.value is not None), None)


def _blocs_set_the_floor(results: Results) -> bool:
    """The floor is then no measure of ordinary dependence, and coupling at it would show."""
    cleanest, typical = _cleanest_floor(results), results.value(metrics.SMALLEST_DETECTABLE, "median_pair")
    return bool(cleanest and typical and (cleanest[0].value or 0) > typical)


def _standouts(results: Results) -> Iterator[str]:
    standouts = results.get(metrics.STANDOUTS)
    if not (standouts and standouts.n and standouts.value is not None):
        return
    if not standouts.value:
        yield f"{without_standouts(results)} {_BLIND_SPOTS}"
        return
    yield (
        f"In {standouts.value:,.0f} of {counted(standouts.n, 'pair')} of rivals, the bids resemble each other more "
        "than sampling error and the market's ordinary dependence explain."
    )
    bloc = next(iter(results.all(metrics.BLOC_CORRELATION)), None)
    if bloc:
        yield f"The closest bloc of operators is {names_in(bloc)}, at a correlation of {bloc.value:.2f}."
    strongest = largest_first(results, metrics.PAIR_CORRELATION)
    if not bloc or len(strongest) > comb(bloc.n or 0, 2):
        pairs = "; ".join(f"{names_in(row)} ({row.value:.2f})" for row in strongest[:_NAMED_PAIRS])
        yield f"The closest single pairs of bidders belong to {pairs}."
    if unattributed := results.value(metrics.UNATTRIBUTED):
        yield f"No side is named in {counted(unattributed, 'other pair')}, whose correlation may mirror a majority's."
    if alike := results.value(metrics.NOT_COMPETING, "cross_operator"):
        yield f"In {alike:,.0f} of the pairs that bid alike, the two also avoid outbidding each other."
    yield (
        "A resemblance is not proof of conduct: a shared place, trade, supplier, owner, software or source of "
        "information that is not in the data leaves the same trace. See audits.pair_leads."
    )


def _counterfactual(results: Results) -> Iterator[str]:
    splits = results.value(metrics.UNATTRIBUTED) and not results.value(metrics.STANDOUTS)
    if splits or _blocs_set_the_floor(results):
        return
    leading = sorted(largest_first(results, metrics.RENT), key=lambda row: row.n or 0)[-1:]
    for row in (*leading, *largest_first(results, metrics.COALITION_RENT)):
        who = f"the {row.n} leading operators" if row.metric == metrics.RENT else names_in(row)
        yield (
            f"A counterfactual, not a measured loss: if {who} coupled their bids at the floor, where it would "
            f"not show, the auctioneer would lose {_cost(row)}."
        )
    for row in results.all(metrics.COALITION_RENT):
        if row.value is None:
            yield f"The counterfactual for {names_in(row)} could not be computed: {row.reason}."


def _operators(results: Results) -> Iterator[str]:
    if (detector := results.get(metrics.DETECTOR_AUC)) and detector.value is not None:
        low, high = detector.ci_low, detector.ci_high
        auc = f"{detector.value:.2f}" + ("" if low is None else f" (95% interval {low:.2f} to {high:.2f})")
        yield f"Correlation alone tells one operator's bidders from rivals at AUC {auc}."
    if conflicts := results.value(metrics.LABEL_CONFLICTS):
        yield (
            "Evidence that would join two operators, but is too slight or contradicts your labels, was not "
            f"applied; it touches {counted(conflicts, 'bidder')}."
        )


def _cost(rent: Result) -> str:
    percent = 100 * (rent.value or 0.0)
    rounded = float(f"{percent:.2g}")
    return f"about {rounded:g}% of the winning bids" if percent >= 0.01 else "under 0.01% of the winning bids"
