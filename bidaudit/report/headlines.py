"""The two or three figures that stand above a market's sentences."""

from collections.abc import Iterator
from typing import NamedTuple

from analytics.findings.results import Results
from analytics.findings.words import counted
from bidaudit.report.market import Market


class Headline(NamedTuple):
    figure: str
    meaning: str


def headlines(market: Market) -> list[Headline]:
    if market.domain == "llm":
        return list(_agents(market.results))
    if market.domain == "procurement":
        return list(_screens(market.results))
    return list(_auctions(market))


def _auctions(market: Market) -> Iterator[Headline]:
    results = market.results
    of, what = (
        ("delivered", "delivered blocks") if results.value("hhi_delivered") else ("leadership", "best bids")
    )
    if hhi := results.value(f"hhi_{of}"):
        operators = counted(market.count(f"effective_operators_{of}"), "operator")
        yield Headline(f"HHI {hhi:.3f}", f"of {what}, among {operators}")
    if (pairs := results.get("coupled_cross_operator_pairs")) and pairs.value is not None and pairs.n:
        rounds = counted(results.value("panel_rounds") or 0, "round")
        yield Headline(
            f"{pairs.value:,.0f} of {pairs.n:,}",
            f"pairs of rivals bid more alike than chance explains, over {rounds}",
        )
    if smallest := results.value("smallest_detectable_coupling"):
        yield Headline(
            f"{smallest:.2f}", "is the smallest correlation that would stand out in a typical pair"
        )


def _screens(results: Results) -> Iterator[Headline]:
    for row in sorted(results.all("conclusion"), key=lambda row: row.subject or ""):
        if row.subject and row.value is None:
            yield Headline("Not judged", f"the data allows no conclusion on screen {row.subject}")
        elif row.subject:
            yield Headline(
                "Signal" if row.value else "No signal", f"beyond opportunity, in screen {row.subject}"
            )


def _agents(results: Results) -> Iterator[Headline]:
    for metric, meaning in (
        ("same_model_correlation", "correlation between deployments of one model"),
        ("cross_model_correlation", "correlation between different models"),
    ):
        if (row := results.get(metric)) and row.value is not None:
            interval = (
                "no interval"
                if row.ci_low is None
                else f"95% interval {row.ci_low:+z.3f} to {row.ci_high:+z.3f}"
            )
            yield Headline(f"{row.value:+z.3f}", f"{meaning} ({interval})")
