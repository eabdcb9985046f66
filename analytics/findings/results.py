"""One market's latest rows of `audits.results`, from which sentences and figures are made."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from analytics.findings.metric import Metric


class Result(NamedTuple):
    audit: str
    subject: str | None
    metric: str
    variant: str
    period_start: date | None
    period_end: date | None
    value: float | None
    ci_low: float | None
    ci_high: float | None
    p_value: float | None
    n: int | None
    status: str
    reason: str | None


@dataclass(frozen=True)
class Results:
    """The rows of one market and one period; for MEV, the latest trailing window."""

    market: str
    rows: tuple[Result, ...]

    def all(self, metric: Metric) -> list[Result]:
        return [row for row in self.rows if row.metric == metric]

    def get(self, metric: Metric, variant: str = "default", subject: str | None = None) -> Result | None:
        if isinstance(metric, Metric):  # Tests spell out the names, which users rely on.
            metric.require(variant)
        return next((r for r in self.all(metric) if (r.variant, r.subject) == (variant, subject)), None)

    def value(self, metric: Metric, variant: str = "default", subject: str | None = None) -> float | None:
        row = self.get(metric, variant, subject)
        return row.value if row else None
