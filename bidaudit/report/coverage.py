"""How much data a market's findings rest on, and which of it is partial, held back or missing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby
from typing import NamedTuple

from analytics.findings.words import counted
from bidaudit.findings import MARKET_ORDER
from bidaudit.report.market import ShownMarket
from bidaudit.report.parts import Table, on_day, span
from warehouse.days import gaps, stretches
from warehouse.duck import Connection

_GRAVEST_FIRST = ("held back", "pending", "partial", "missing")


class Partition(NamedTuple):
    """A row of `quality.partitions`."""

    domain: str
    market: str
    day: date | None
    status: str
    reason: str | None
    is_visible: bool
    rows_read: int = 0
    rows_duplicate: int = 0
    rows_rejected: int = 0
    cure: str | None = None
    notes: Sequence[str] = ()
    is_simulated: bool = False
    input_ids: Sequence[str] = ()

    @property
    def state(self) -> str:
        return self.status.replace("_", " ")

    @property
    def is_current(self) -> bool:
        """Readers see it as its present inputs make it."""
        return self.status in ("published", "partial")

    @property
    def why(self) -> str:
        reason = (self.reason or "it awaits a new run").rstrip(".")
        is_older = self.is_visible and not self.is_current
        return f"{reason}; the findings use its last good version" if is_older else reason


class Coverage(NamedTuple):
    """`gap` is said on the first screen, `warnings` qualify the findings, and `days` lists the days that are amiss."""

    summary: str
    gap: str
    warnings: list[str]
    days: Table | None = None
    cure: str | None = None


def partitions_by_market(con: Connection) -> dict[str, list[Partition]]:
    query = f"select {', '.join(Partition._fields)} from quality.partitions order by {MARKET_ORDER}, day"
    rows = map(Partition._make, con.execute(query).fetchall())
    return {market: list(group) for market, group in groupby(rows, lambda row: row.market)}


def coverage(partitions: Sequence[Partition], market: ShownMarket | None) -> Coverage:
    """A market that was never published is None."""
    if partitions[0].day is None:
        return _as_a_whole(partitions[0], market)
    start, end = market.period if market else (None, None)
    if not (market and start and end):
        return Coverage(_rows(partitions), "", [], _days_amiss(partitions))

    shown = [p for p in partitions if market.selection.overlaps(p.day, p.day)]
    recent = [p for p in shown if p.day and start <= p.day]
    audited = sum(p.is_visible for p in recent)
    summary = f"The findings are for the {counted((end - start).days + 1, 'day')} to {on_day(end)}, "
    summary += f"of which {audited} had data. "
    if len(recent) < len(shown) and shown[0].day:
        summary += (
            f"Charts by day go back to {on_day(shown[0].day)}, over {counted(len(shown), 'day')} with data: "
        )
    states = Counter(p.state for p in recent)
    between = gaps(p.day for p in shown if p.day)
    states["missing"] = sum(max((last - max(first, start)).days + 1, 0) for first, last in between)
    amiss = ", ".join(f"{counted(states[state], 'day')} {state}" for state in _GRAVEST_FIRST if states[state])
    gap = f"The data for {span(start, recent[-1].day or end)} is incomplete: {amiss}." * bool(amiss)
    return Coverage(summary + _rows(shown), gap, [*_censored(market), *recent[-1].notes], _days_amiss(shown))


def _as_a_whole(partition: Partition, market: ShownMarket | None) -> Coverage:
    start, end = market.period if market else (None, None)
    period = f"The data covers {span(start, end)}. " if start and end else ""
    gap = f"{partition.state.capitalize()}: {partition.why}." * (partition.status != "published")
    warnings = list(partition.notes)
    if market and market.selection.has_period:
        warnings.append(
            "This market is audited as a whole, so the verdict and each lead's account rest on all of its data. "
            "The period chooses which leads are told, and the bids in each dossier's tables and pictures."
        )
    return Coverage(period + _rows([partition]), gap, warnings, cure=partition.cure)


def _censored(market: ShownMarket) -> Iterator[str]:
    query = "from audits.results where market = ? and period_start >= ? and period_end <= ? and feed like ? limit 1"
    if market.rows(query, market.name, *market.period, "%archive_top%").height:
        yield "Some bids come from a feed that keeps only each new best bid, so the losing bids are censored."


def _days_amiss(partitions: Sequence[Partition]) -> Table | None:
    """The gravest first, and among those the latest. Days in a row that are amiss in the same way share a line."""
    alike = defaultdict(list)
    for p in partitions:
        if p.day and p.status != "published":
            alike[p.state, p.why].append(p.day)
    faults = [(run[0], run[-1], *fault) for fault, days in alike.items() for run in stretches(days)]
    for first, last in gaps(p.day for p in partitions if p.day):
        faults.append((str(first), str(last), "missing", "no data was added or fetched"))
    faults = sorted(sorted(faults, reverse=True), key=lambda fault: _GRAVEST_FIRST.index(fault[2]))
    return Table(("From", "To", "State", "Why"), faults) if faults else None


def _rows(partitions: Sequence[Partition]) -> str:
    read = sum(p.rows_read for p in partitions)
    repeats, rejected = sum(p.rows_duplicate for p in partitions), sum(p.rows_rejected for p in partitions)
    repeated = f"{repeats:,} repeated and " if repeats else ""
    return f"{counted(read, 'row')} read, {repeated}{f'{rejected:,}' if rejected else 'none'} rejected."
