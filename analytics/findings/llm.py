"""The audits of language-model bidding, in sentences."""

from collections.abc import Iterator

from analytics.findings.results import Result, Results


def sentences(results: Results) -> list[str]:
    parts = (_coupling, _temperature, _basis, _left_out)
    return [sentence for part in parts for sentence in part(results)]


def _coupling(results: Results) -> Iterator[str]:
    same, cross = results.get("same_model_correlation"), results.get("cross_model_correlation")
    if same is None:
        return
    if same.value is None or cross is None:
        yield f"Whether deployments of one model bid alike could not be audited: {same.reason}."
        return
    others = "" if cross.value is None else f", against {cross.value:+z.3f} between different models"
    yield f"Two deployments of one model correlate at {_estimate(same)} in their unexplained bids{others}."

    gap = results.get("same_minus_cross")
    if gap is None or gap.value is None:
        yield f"This cannot be compared with different models: {cross.reason}."
    elif gap.ci_low is None or gap.ci_high is None:
        yield f"The difference of {gap.value:+z.3f} has no interval and may be chance: {gap.reason}."
    elif gap.ci_low > 0:
        yield (
            f"Deployments of one model bid more alike than different models do, by {_estimate(gap)}. "
            "That is dependence, not proof of conduct."
        )
    elif gap.ci_high < 0:
        yield f"Deployments of one model bid less alike than different models do, by {_estimate(gap)}."
    else:
        yield f"The difference, {_estimate(gap)}, is within chance."


def _temperature(results: Results) -> Iterator[str]:
    trend = results.get("temperature_slope")
    if trend is None or results.value("same_model_correlation") is None:
        return
    if trend.value is None or trend.p_value is None:
        yield f"The effect of temperature could not be tested: {trend.reason}."
        return
    p = "p < 0.001" if trend.p_value < 0.001 else f"p = {trend.p_value:.3f}"
    change = "shows no clear trend" if trend.p_value > 0.05 else "falls" if trend.value < 0 else "rises"
    yield f"As the temperature rises, same-model correlation {change}: {_estimate(trend)} per unit, {p}."


def _basis(results: Results) -> Iterator[str]:
    agents, models, developers = (
        results.value(f"audited_{what}s") for what in ("agent", "model", "developer")
    )
    auditor = results.get("auditor_terms")
    if auditor and results.value("same_model_correlation") is not None:
        counts = f"{_count(agents, 'deployment')} of {_count(models, 'model')}"
        yield f"This rests on {counts} from {_count(developers, 'developer')}; {auditor.reason}."
        if not auditor.value:
            yield "With no order feature, the correlations include the agents' common response to each order."


def _left_out(results: Results) -> Iterator[str]:
    if (screened := results.get("series_left_out")) and screened.value:
        yield (
            f"Screening left out {screened.value:,.0f} of {screened.n:,} series (one deployment at one "
            "temperature); llm.roster gives the reasons."
        )
    if (unfitted := results.get("series_without_residuals")) and unfitted.value:
        yield f"{unfitted.value:,.0f} of {unfitted.n:,} series could not be scored: {unfitted.reason}."


def _estimate(row: Result) -> str:
    interval = "" if row.ci_low is None else f" (95% interval {row.ci_low:+z.3f} to {row.ci_high:+z.3f})"
    return f"{row.value:+z.3f}{interval}"


def _count(number: float | None, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"
