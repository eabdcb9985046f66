"""The two or three figures that stand above a market's sentences."""

from collections.abc import Iterator
from typing import NamedTuple

from analytics.findings.concentration import SHARES
from analytics.findings.dependence_metrics import PANEL_ROUNDS, STANDOUTS, TESTED_SHARE
from analytics.findings.llm_metrics import AGENTS_AT_ONE_PRICE, CROSS_MODEL, SAME_MODEL
from analytics.findings.results import Results
from analytics.findings.screens import screen_names
from analytics.findings.verdicts import asked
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
        ("delivered", "delivered blocks")
        if results.value(SHARES["delivered"].hhi)
        else ("leadership", "best bids")
    )
    if hhi := results.value(SHARES[of].hhi):
        operators = counted(market.count(SHARES[of].effective_operators), "operator")
        yield Headline(f"HHI {hhi:.3f}", f"of {what}, among {operators}")
    if (pairs := results.get(STANDOUTS)) and pairs.value is not None and pairs.n:
        rounds = counted(results.value(PANEL_ROUNDS) or 0, "round")
        yield Headline(
            f"{pairs.value:,.0f} of {pairs.n:,}",
            f"pairs of rivals stand out for bidding alike, over {rounds}",
        )
    if (tested := results.value(TESTED_SHARE)) is not None:
        yield Headline(f"{tested:.0%}", "of meetings between bids were tested for it")


def _screens(results: Results) -> Iterator[Headline]:
    for screen in screen_names(results):
        answers = asked(results, screen)
        if found := [question.sought for question, row in answers.items() if row.value]:
            yield Headline("Signal", f"in screen {screen}, for {' and '.join(found)}")
        elif any(row.value is not None for row in answers.values()):
            yield Headline("No signal", f"in screen {screen}, which clears no firm")
        else:
            yield Headline("Not judged", f"the data allows no conclusion on screen {screen}")


def _agents(results: Results) -> Iterator[Headline]:
    if (held := results.get(AGENTS_AT_ONE_PRICE)) and held.value:
        yield Headline(f"{held.value:,.0f} of {held.n:,}", "deployments bid one price in most rounds")
    for metric, meaning in (
        (SAME_MODEL, "correlation between deployments of one model"),
        (CROSS_MODEL, "correlation between different models"),
    ):
        if (row := results.get(metric)) and row.value is not None:
            interval = (
                "no interval"
                if row.ci_low is None
                else f"95% interval {row.ci_low:+z.3f} to {row.ci_high:+z.3f}"
            )
            yield Headline(f"{row.value:+z.3f}", f"{meaning} ({interval})")
