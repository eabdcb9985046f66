"""The dependence audit of any repeated auction, in sentences."""

from collections.abc import Iterator
from math import comb

from analytics.findings.results import Result, Results
from analytics.findings.words import short_keys

_FLOORS = {
    "cleaned_floor_p95": "pairs of different operators that do not submit together",
    "cross_operator_floor_p95": "pairs of different operators",
    "floor_p95": "pairs of bidders",
}
_NAMED_PAIRS = 3
_PAIRS_FOR_A_FLOOR = 20  # below this, the 95th percentile is little but the strongest pair


def sentences(results: Results) -> list[str]:
    parts = (_leadership, _floor, _leads, _rent, _operators)
    return [sentence for part in parts for sentence in part(results)]


def concentration(results: Results, of: str, what: str, bidders: str) -> Iterator[str]:
    """How `what` is shared among operators, and among the `bidders` that they run."""
    by_operator, by_bidder = (results.get(f"effective_operators_{of}", rule) for rule in ("default", "key"))
    largest = _largest_first(results, f"share_{of}")
    if not (by_operator and by_operator.value and by_bidder and by_bidder.value and largest):
        return
    if by_operator.n == 1:
        yield f"All {what} go to one operator, {_names(largest[0])}."
        return
    who, counted = bidders, ""
    if by_bidder.n != by_operator.n:
        who = "operators"
        counted = f" (counting their {by_bidder.n:,} {bidders} apart would give {1 / by_bidder.value:.3f})"
    yield (
        f"The {what} go to {by_operator.n:,} {who}, as concentrated as {by_operator.value:.1f} equal ones: "
        f"HHI {1 / by_operator.value:.3f}{counted}. "
        f"The largest, {_names(largest[0])}, has {largest[0].value:.1%}."
    )


def _leadership(results: Results) -> Iterator[str]:
    return concentration(results, "leadership", "best bids", "bidders")


def _floor(results: Results) -> Iterator[str]:
    if (overall := results.get("floor_p95")) is None:
        return
    if overall.value is None:
        yield f"Whether bidders bid alike could not be audited: {overall.reason}."
        return
    floor = next(row for metric in _FLOORS if (row := results.get(metric)) and row.value is not None)
    threshold, ratio = results.value("sampling_threshold"), results.value("floor_to_threshold")
    smallest = results.value("smallest_detectable_coupling")
    if threshold is None or ratio is None or smallest is None:
        return
    uncleaned = f" ({overall.value:.2f} among all {overall.n:,})" if floor.n != overall.n else ""
    against = f"{ratio:.1f} times" if ratio > 1 else "within"
    if (floor.n or 0) < _PAIRS_FOR_A_FLOOR:
        yield (
            f"Too few {_FLOORS[floor.metric]} could be scored ({floor.n}) to say how alike bidders ordinarily "
            f"are here. Chance alone reaches a correlation of {threshold:.2f}."
        )
        return
    yield (
        f"Among {floor.n:,} {_FLOORS[floor.metric]}, unexplained bids correlate at up to {floor.value:.2f} "
        f"in 19 cases of 20{uncleaned}. This floor is {against} the sampling threshold of {threshold:.2f}."
    )
    if smallest >= 0.995:
        yield "No coupling could be told from the market's ordinary dependence and noise."
    else:
        limit = "the market's own dependence" if ratio > 1 else "the number of shared rounds"
        yield f"The smallest coupling that would stand out is about {smallest:.2f}, a limit set by {limit}."


def _leads(results: Results) -> Iterator[str]:
    coupled = results.get("coupled_cross_operator_pairs")
    if not (coupled and coupled.n and coupled.value is not None):
        return
    if not coupled.value:
        yield f"No two operators bid more alike than chance explains, among the {coupled.n:,} pairs scored."
        return
    yield (
        f"{coupled.value:,.0f} of {coupled.n:,} pairs of bidders with different operators "
        f"{'bids' if coupled.value == 1 else 'bid'} more alike than chance explains (5% family-wise)."
    )
    bloc = next(iter(results.all("bloc_correlation")), None)
    if bloc:
        yield f"The closest bloc of operators is {_names(bloc)}, at a correlation of {bloc.value:.2f}."
    strongest = _largest_first(results, "cross_operator_correlation")[:_NAMED_PAIRS]
    if not bloc or len(results.all("cross_operator_correlation")) > comb(bloc.n or 0, 2):
        pairs = "; ".join(f"{_names(row)} ({row.value:.2f})" for row in strongest)
        yield f"The closest single pairs of bidders belong to {pairs}."
    if alike := results.value("alike_without_competing", "cross_operator"):
        yield f"In {alike:,.0f} of the pairs that bid alike, the two also avoid outbidding each other."
    yield (
        "Dependence is not proof of conduct: common ownership, software or information leaves the same "
        "trace, and it is measured on the premise that most bidders are independent. See audits.pair_leads."
    )


def _rent(results: Results) -> Iterator[str]:
    for bloc in _largest_first(results, "bloc_rent_share"):
        yield f"The coupling measured within {_names(bloc)} costs the auctioneer {_cost(bloc)}."
    leading = sorted(_largest_first(results, "rent_share"), key=lambda row: row.n or 0)[-1:]
    for row in (*leading, *_largest_first(results, "coalition_rent_share")):
        who = f"the {row.n} leading operators" if row.metric == "rent_share" else _names(row)
        yield f"If {who} coupled their bids at the floor, it would cost the auctioneer {_cost(row)}."
    for row in results.all("coalition_rent_share"):
        if row.value is None:
            yield f"The rent of {_names(row)} could not be priced: {row.reason}."


def _operators(results: Results) -> Iterator[str]:
    if (detector := results.get("detector_auc")) and detector.value is not None:
        low, high = detector.ci_low, detector.ci_high
        auc = f"{detector.value:.2f}" + ("" if low is None else f" (95% interval {low:.2f} to {high:.2f})")
        yield f"Correlation alone tells one operator's bidders from rivals at AUC {auc}."
    if conflicts := results.value("label_conflicts"):
        yield (
            f"Evidence that contradicts your labels was not applied; it touches {conflicts:,.0f} "
            f"{'bidder' if conflicts == 1 else 'bidders'}."
        )


def _cost(rent: Result) -> str:
    percent = 100 * (rent.value or 0.0)
    rounded = float(f"{percent:.2g}")
    return f"about {rounded:g}% of the winning bids" if percent >= 0.01 else "under 0.01% of the winning bids"


def _largest_first(results: Results, metric: str) -> list[Result]:
    rows = [row for row in results.all(metric) if row.variant == "default" and row.value is not None]
    return sorted(rows, key=lambda row: (-(row.value or 0), row.subject))


def _names(row: Result) -> str:
    return short_keys(row.subject or "")
