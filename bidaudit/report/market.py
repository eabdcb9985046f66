"""One published market, as the report's sections read it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import polars as pl

from analytics.findings.results import Result, Results
from bidaudit.figures.marks import Bar, Estimate
from bidaudit.report.parts import NotShown
from warehouse.duck import Connection, literal

LABEL_LENGTH = 22


@dataclass(frozen=True)
class Market:
    """`fit_to_show` masks and spells out what a reader must not get as it is."""

    con: Connection
    domain: str
    results: Results
    fit_to_show: Callable[[str], str]

    @property
    def name(self) -> str:
        return self.results.market

    @property
    def period(self) -> tuple[date | None, date | None]:
        return self.results.rows[0].period_start, self.results.rows[0].period_end

    @property
    def latest(self) -> str:
        """The condition that picks the rows behind `results`. Only MEV has more than one period."""
        start, end = map(literal, self.period)
        period = f" and period_start = {start} and period_end = {end}" if self.domain == "mev" else ""
        return f"market = {literal(self.name)}{period}"

    def rows(self, query: str, *params: object) -> pl.DataFrame:
        return self.con.sql(query, params=params).pl()

    def need(self, metric: str, subject: str | None = None) -> float:
        """A metric's main figure. Without it the exhibit gives way to the audit's reason."""
        row = self.results.get(metric, subject=subject) or self.results.get(metric)
        if row is None or row.value is None:
            period = " in the audited period" if self.domain == "mev" else ""
            raise NotShown(f"{row.reason if row else 'its audit has no result'}{period}")
        return row.value

    def count(self, metric: str) -> int:
        """How many units a metric's main figure rests on."""
        row = self.results.get(metric)
        return (row and row.n) or 0

    @cached_property
    def firm_names(self) -> dict[str, str]:
        """By id, where a market of tenders gives them."""
        query = "select firm, firm_name from procurement.firms where market = ? and firm_name is not null"
        return dict(self.rows(query, self.name).rows())

    def label(self, name: str) -> str:
        """A name for a figure. It is masked before it is cut, since half a tax number would escape the mask."""
        name = self.fit_to_show(name)
        return name if len(name) <= LABEL_LENGTH else f"{name[: LABEL_LENGTH - 1]}…"


def estimate(label: str, row: Result | None, kind: int = 0) -> list[Estimate]:
    """The row as a mark, or none if it has no value."""
    if row is None or row.value is None:
        return []
    return [Estimate(label, row.value, row.ci_low, row.ci_high, kind)]


def in_words(marks: Sequence[Bar | Estimate], number: str) -> str:
    """Labelled values as a picture's alternative text."""
    return "; ".join(f"{mark.label}: {mark.value:{number}}" for mark in marks).replace("\n", " ")
