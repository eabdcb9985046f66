"""How much data a market's findings rest on, and which of it is partial, held back or missing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import groupby, pairwise
from typing import NamedTuple

from analytics.findings.words import counted
from bidaudit.report.market import Market
from bidaudit.report.parts import Table, on_day
from warehouse.duck import Connection

SHOWN_FAULTS = 5
_GRAVEST_FIRST = ("held back", "pending", "partial", "missing")


class Partition(NamedTuple):
    """A row of `quality.partitions`."""

    domain: str
    market: str
    day: date | None
    status: str
    reason: str | None
    is_visible: bool
    rows_read: int
    rows_duplicate: int
    rows_rejected: int

    @property
    def state(self) -> str:
        return self.status.replace("_", " ")

    @property
    def why(self) -> str:
        reason = (self.reason or "it awaits a new run").rstrip(".")
        is_older = self.is_visible and self.status in ("held_back", "pending")
        return f"{reason}; the findings use its last good version" if is_older else reason


class Coverage(NamedTuple):
    """`warnings` qualify the findings, and `days` lists the MEV days that are amiss."""

    summary: str
    warnings: list[str]
    days: Table | None = None


def partitions_by_market(con: Connection) -> dict[str, list[Partition]]:
    query = f"""
        select {", ".join(Partition._fields)} from quality.partitions
        order by domain != 'mev', domain desc, market, day
    """
    rows = map(Partition._make, con.execute(query).fetchall())
    return {market: list(group) for market, group in groupby(rows, lambda row: row.market)}


def coverage(partitions: Sequence[Partition], market: Market | None) -> Coverage:
    """A market that was never published is None."""
    start, end = market.period if market else (None, None)
    first, rows = partitions[0], _rows(partitions)
    if first.day is None:
        period = f"Covers {_span(start, end)}. " if start and end else ""
        return Coverage(
            period + rows, [f"{first.state.capitalize()}: {first.why}."] * (first.state != "published")
        )
    if not (market and start and end):
        return Coverage(rows, ["No day is published, so there are no findings."], _days_amiss(partitions))

    recent = [p for p in partitions if p.day and start <= p.day]
    audited = sum(p.is_visible for p in recent)
    window = f"the {(end - start).days + 1} days to {on_day(end)}"
    summary = f"The findings are for {window}, and {audited} of them had data. "
    if audited < len(partitions):
        summary += f"The warehouse holds {counted(len(partitions), 'day')} from {on_day(first.day)} on: "
    return Coverage(summary + rows, list(_warnings(recent, market)), _days_amiss(partitions))


def _warnings(recent: Sequence[Partition], market: Market) -> Iterator[str]:
    states = Counter(p.state for p in recent)
    if amiss := [f"{counted(states[state], 'day')} {state}" for state in _GRAVEST_FIRST if states[state]]:
        yield f"Incomplete data in or after this period: {', '.join(amiss)}. The reasons follow the findings."
    if market.rows(
        f"select 1 from audits.results where {market.latest} and feed like '%archive_top%'"
    ).height:
        yield "Some bids come from a feed that keeps only each new best bid, so the losing bids are censored."


def _days_amiss(partitions: Sequence[Partition]) -> Table | None:
    """The gravest first, and among those the latest."""
    faults = [*_faults(partitions), *_gaps(partitions)][::-1]
    faults.sort(key=lambda fault: _GRAVEST_FIRST.index(fault[1]))
    return Table(("Days", "State", "Why"), faults, shown=SHOWN_FAULTS) if faults else None


def _rows(partitions: Sequence[Partition]) -> str:
    read, repeats, rejected = map(sum, zip(*(p[-3:] for p in partitions), strict=True))
    repeated = f"{repeats:,} repeated and " if repeats else ""
    return f"{counted(read, 'row')} read, {repeated}{f'{rejected:,}' if rejected else 'none'} rejected."


def _faults(partitions: Sequence[Partition]) -> Iterator[tuple[str, str, str]]:
    """Days in a row that are amiss in the same way share a line."""
    runs: list[tuple[date, date, str, str]] = []
    for p in partitions:
        if p.day and p.status != "published":
            goes_on = runs and runs[-1][1:] == (p.day - timedelta(1), p.state, p.why)
            runs.append((runs.pop()[0] if goes_on else p.day, p.day, p.state, p.why))
    return ((_span(first, last), state, why) for first, last, state, why in runs)


def _gaps(partitions: Sequence[Partition]) -> Iterator[tuple[str, str, str]]:
    for before, after in pairwise(p.day for p in partitions if p.day):
        if (after - before).days > 1:
            yield (
                _span(before + timedelta(1), after - timedelta(1)),
                "missing",
                "no data was added or fetched",
            )


def _span(first: date, last: date) -> str:
    return on_day(first) if first == last else f"{on_day(first)} to {on_day(last)}"
