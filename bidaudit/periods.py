"""The MEV audits over any period, run on the published tables when they are asked for."""

from datetime import date
from functools import partial
from pkgutil import resolve_name
from typing import NamedTuple

import polars as pl

from analytics.audits.audit import Frames, TooFew, run_battery
from analytics.findings.results import Result, Results
from warehouse import declared
from warehouse.domains.mev import MEV
from warehouse.duck import Connection, literal
from warehouse.errors import Refused
from warehouse.settings import Settings
from warehouse.steps import Step

MOST_BIDS = 40_000_000
"""The dependence audit holds a period's panel in memory. This is about what the longest window has."""


class AuditedPeriod(NamedTuple):
    """`details` holds the period's rows of tables such as `audits.pairs`, without market and period."""

    results: Results
    details: dict[str, pl.DataFrame]


def audit_period(con: Connection, settings: Settings, first: date | None, last: date | None) -> AuditedPeriod:
    """What the audits of a trailing window say of these days. An open end reaches as far as the published days."""
    first, last = _bounded(con, first, last)
    about = {"market": MEV.name, "period_start": first, "period_end": last}
    params = settings.params(MEV.name, MEV.name) | about
    rows: list[Result] = []
    details: dict[str, pl.DataFrame] = {}
    for step in (step for step in MEV.steps if step.kind == "audit" and "window" in step.reads.values()):
        frames = Frames(partial(_load, con, step, details, first, last))
        output = run_battery(resolve_name(step.runs), frames, params)
        rows += [
            Result._make((about | finding)[name] for name in Result._fields) for finding in output.findings
        ]
        for name, parts in output.details.items():
            details[name] = pl.concat(parts, how="diagonal_relaxed").fill_nan(None)
    return AuditedPeriod(Results(MEV.name, tuple(rows)), details)


def _bounded(con: Connection, first: date | None, last: date | None) -> tuple[date, date]:
    query = "select day from quality.partitions where domain = 'mev' and is_visible order by day"
    days = [day for (day,) in con.execute(query).fetchall()]
    if not days:
        raise Refused(
            "A period chooses among MEV days, and none is published.\nSee why with:  bidaudit status"
        )
    if first and last and first > last:
        raise Refused(f"The first day, {first}, is after the last, {last}.")
    first, last = first or days[0], last or days[-1]
    if not any(first <= day <= last for day in days):
        raise Refused(
            f"No MEV day is published in that period. The published days run from {days[0]} to {days[-1]}.\n"
            "Fetch others with:  bidaudit update --from DAY --to DAY"
        )
    return first, last


def _load(
    con: Connection, step: Step, details: dict[str, pl.DataFrame], first: date, last: date, short_name: str
) -> pl.DataFrame:
    """A table that a window reads for its last day alone gives each of its keys as last seen in the period."""
    [table] = (t for t in map(declared.tables().__getitem__, step.reads) if t.short_name == short_name)
    if table.by != "day":
        return details[table.name] if table.name in details else con.sql(table.no_rows).pl()
    rows = f"{table.name} where day between {literal(first)} and {literal(last)}"
    if step.reads[table.name] == "partition":
        rows += f" qualify day = max(day) over (partition by {', '.join(table.grain[1:])})"
    if table.name == "mev.conformed_bids":
        [(count,)] = con.execute(f"select count(*) from {rows}").fetchall()
        if count > MOST_BIDS:
            raise TooFew(f"its {count:,} bids are past the limit of {MOST_BIDS:,}; ask for a shorter period")
    return con.sql(f"select columns(lambda name: name not like '%hash') from {rows}").pl()
