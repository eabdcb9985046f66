"""The audits of language-model bidding, in sentences."""

from collections.abc import Iterator

from analytics.findings.llm_metrics import (
    AGENTS_AT_ONE_PRICE,
    AUDITED,
    AUDITOR_TERMS,
    CORRELATION_SLOPE,
    COVARIANCE_SLOPE,
    CROSS_MODEL,
    GAP,
    IDENTICAL_ROUNDS,
    ORDER_FEATURES,
    SAME_MODEL,
    SERIES_LEFT_OUT,
    SERIES_WITHOUT_RESIDUALS,
    SHARED_NOISE,
    SHARED_POLICY,
    UNUSED_COLUMNS,
)
from analytics.findings.metric import Metric
from analytics.findings.results import Result, Results
from analytics.findings.words import counted

MOST_PRICES_TOLD = 3


def sentences(results: Results) -> list[str]:
    parts = (_one_price, _correlation, _gap, _source, _unsettled, _temperature, _basis, _left_out)
    return [sentence for part in parts for sentence in part(results)]


def bid_one_price(results: Results) -> bool:
    return bool(results.value(AGENTS_AT_ONE_PRICE)) or (results.value(IDENTICAL_ROUNDS) or 0) > 0.5


def share_noise(results: Results) -> bool:
    return _sign(results, SHARED_NOISE) > 0


def share_policy(results: Results) -> bool:
    return _sign(results, SHARED_POLICY) > 0


def bid_more_alike(results: Results) -> bool:
    """A gap that is shown to be one policy, and no more, is only one model answering as it does."""
    return share_noise(results) or (_sign(results, GAP) > 0 and not share_policy(results))


def fades_with_temperature(results: Results) -> bool:
    return _trend(results) < 0


def _trend(results: Results) -> int:
    """A trend counts only where there is a likeness to change."""
    return _sign(results, COVARIANCE_SLOPE) if _sign(results, GAP) > 0 or share_noise(results) else 0


def _sign(results: Results, metric: Metric) -> int:
    """1 or -1 if the 95% interval lies above or below 0. Otherwise, or without an interval, 0."""
    row = results.get(metric)
    if row is None or row.ci_low is None or row.ci_high is None:
        return 0
    return (row.ci_low > 0) - (row.ci_high < 0)


def _one_price(results: Results) -> Iterator[str]:
    if not bid_one_price(results):
        return
    groups = [row for row in results.all(AGENTS_AT_ONE_PRICE) if row.subject]
    for row in sorted(groups, key=lambda row: (-(row.value or 0), row.subject))[:MOST_PRICES_TOLD]:
        everyone = "Both" if row.n == 2 else f"All {row.n:,}"
        who = everyone if row.value == row.n else f"{row.value:,.0f} of the {row.n:,}"
        yield f"{who} deployments bid one price, {row.subject}, {row.reason}."
    if not groups and (rounds := results.get(IDENTICAL_ROUNDS)):
        yield f"Every deployment bid the same price as the others in {rounds.value:.0%} of {rounds.n:,} rounds."
    yield "Bids alone cannot say whether that is coordination, a shared habit or the best bid under the rules."


def _correlation(results: Results) -> Iterator[str]:
    same, cross = results.get(SAME_MODEL), results.get(CROSS_MODEL)
    if same and same.value is not None and cross:
        others = "" if cross.value is None else f", against {cross.value:+z.3f} between different models"
        yield f"Two deployments of one model correlate at {_estimate(same)} in their unexplained bids{others}."
    elif same and bid_one_price(results):
        yield f"No correlation is measured beside that: {same.reason}."
    elif same:
        yield f"Whether deployments of one model bid alike could not be audited: {same.reason}."
        if cross and cross.value is not None:
            yield f"Different models correlate at {_estimate(cross)} in their unexplained bids."


def _gap(results: Results) -> Iterator[str]:
    gap = results.get(GAP)
    if gap is None or results.value(SAME_MODEL) is None:
        return
    if gap.value is None:
        yield f"This cannot be compared with different models: {gap.reason}."
    elif gap.ci_low is None:
        yield f"The difference of {gap.value:+z.3f} has no interval and may be chance: {gap.reason}."
    elif bid_more_alike(results) and gap.value > 0:
        by = f", by {_estimate(gap)}" if _sign(results, GAP) > 0 else ""
        yield f"Deployments of one model bid more alike than different models do{by}."
    elif _sign(results, GAP) > 0:
        yield f"The difference, {_estimate(gap)}, is beyond chance."
    elif _sign(results, GAP) < 0:
        yield f"Deployments of one model bid less alike than different models do, by {_estimate(gap)}."
    else:
        yield f"The difference, {_estimate(gap)}, is within chance."


def _source(results: Results) -> Iterator[str]:
    """Which of shared policy and shared noise the data supports."""
    noise, policy = results.get(SHARED_NOISE), results.get(SHARED_POLICY)
    if noise is None or policy is None:
        return
    if share_noise(results):
        yield (
            "The data supports shared noise: their bids for one order change together from one temperature to "
            f"another, at {_estimate(noise)}, which no fixed policy explains. That is dependence, not proof of conduct."
        )
    if share_policy(results):
        yield (
            f"The data supports a shared policy: the likeness returns, at {_estimate(policy)}, when an order is asked "
            "again at another temperature. A model that responds to something the auditor misses does that, and "
            "so would a secret keyed to the order."
        )
        if noise.value is not None and not share_noise(results):
            yield f"Shared noise, {_estimate(noise)}, is not shown."
    if (share_noise(results) or share_policy(results)) and noise.value is not None and noise.reason:
        yield f"{noise.reason.capitalize()}."


def _unsettled(results: Results) -> Iterator[str]:
    """Said of a likeness that is shown or could not be tested, when neither source of it is shown."""
    gap, noise, policy = results.get(GAP), results.get(SHARED_NOISE), results.get(SHARED_POLICY)
    if not (gap and noise and policy) or results.value(SAME_MODEL) is None:
        return
    is_untested = gap.ci_low is None and noise.ci_low is None
    if share_noise(results) or share_policy(results) or not (is_untested or bid_more_alike(results)):
        return
    if noise.value is None or policy.value is None:
        why = noise.reason if noise.value is None else policy.reason
    else:
        why = f"noise measures {_estimate(noise)}, and policy {_estimate(policy)}"
    yield (
        f"The data cannot tell shared noise from a policy that the auditor misses: {why}. "
        "So any likeness is resemblance, not proof of conduct."
    )


def _temperature(results: Results) -> Iterator[str]:
    trend = results.get(COVARIANCE_SLOPE)
    if trend is None or results.value(SAME_MODEL) is None:
        return
    if trend.ci_low is None:
        yield f"The effect of temperature could not be tested: {trend.reason}."
        return
    per_unit = f"{_estimate(trend)} of the unexplained variance per unit"
    if not _sign(results, COVARIANCE_SLOPE):
        yield f"As the temperature rises, same-model covariance shows no clear trend: {per_unit}."
    elif not _trend(results):
        yield f"With no likeness shown, the change of covariance with temperature is no finding: {per_unit}."
    elif correlation := results.get(CORRELATION_SLOPE):
        change = "falls" if fades_with_temperature(results) else "rises"
        yield (
            f"As the temperature rises, same-model covariance {change}: {per_unit}. "
            f"The correlation changes by {_estimate(correlation)}."
        )


def _basis(results: Results) -> Iterator[str]:
    auditor = results.get(AUDITOR_TERMS)
    if auditor and any(results.value(metric) is not None for metric in (SAME_MODEL, CROSS_MODEL)):
        agents, models, developers = (results.value(metric) or 0 for metric in AUDITED.values())
        counts = f"{counted(agents, 'deployment')} of {counted(models, 'model')}"
        yield f"This rests on {counts} from {counted(developers, 'developer')}; {auditor.reason}."
        if results.value(ORDER_FEATURES) == 0:
            yield "With no order feature, the correlations include the agents' common response to each order."


def _left_out(results: Results) -> Iterator[str]:
    if (unused := results.get(UNUSED_COLUMNS)) and unused.value:
        yield f"No auditor sees {unused.reason}."
    if (screened := results.get(SERIES_LEFT_OUT)) and screened.value:
        yield (
            f"Screening left out {screened.value:,.0f} of {screened.n:,} series (one deployment at one "
            "temperature); llm.roster gives the reasons."
        )
    if (unfitted := results.get(SERIES_WITHOUT_RESIDUALS)) and unfitted.value:
        yield f"{unfitted.value:,.0f} of {unfitted.n:,} series could not be scored: {unfitted.reason}."


def _estimate(row: Result) -> str:
    interval = "" if row.ci_low is None else f" (95% interval {row.ci_low:+z.3f} to {row.ci_high:+z.3f})"
    return f"{row.value:+z.3f}{interval}"
