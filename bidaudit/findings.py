"""Findings as sentences, made from `audits.results` alone, after a word on the data that they rest on."""

from collections import Counter
from datetime import date
from typing import NamedTuple

from analytics.findings import sentences_of
from analytics.findings.results import Result, Results
from warehouse.duck import Connection, literal

MARKET_ORDER = "day is null, domain desc, market"


class Published(NamedTuple):
    """A market's latest results. Only a market that is audited by day has a `last_day`."""

    domain: str
    last_day: date | None
    is_simulated: bool
    results: Results


def latest_results(con: Connection) -> list[Published]:
    """For a market audited by day, they are those of its last window. Naming that spares reading the others."""
    markets = con.execute(
        f"""
        from (
            select domain, market, max(day) as day, bool_or(is_simulated) from quality.partitions
            where is_visible group by domain, market
        )
        order by {MARKET_ORDER}
        """
    ).fetchall()
    latest = []
    for domain, market, day, is_simulated in markets:
        period = f"period_end = {literal(day)} and period_start < period_end" if day else "true"
        query = f"select {', '.join(Result._fields)} from audits.results where market = ? and {period}"
        if rows := tuple(map(Result._make, con.execute(query, [market]).fetchall())):
            latest.append(Published(domain, day, is_simulated, Results(market, rows)))
    return latest


def findings(con: Connection) -> dict[str, list[str]]:
    return {
        market.results.market: [*_about_the_data(con, market), *sentences_of(market.domain, market.results)]
        for market in latest_results(con)
    }


def _about_the_data(con: Connection, market: Published) -> list[str]:
    """Whether it is simulated, which days the findings cover, and whether they are out of date or incomplete."""
    start, end = market.results.rows[0].period_start, market.results.rows[0].period_end
    query = """
        select status, verdict, notes from quality.partitions
        where market = ? and (day is null or day between ? and ?) order by day
    """
    partitions = con.execute(query, [market.results.market, start, end]).fetchall()
    counts = Counter(status for status, *_ in partitions)
    said = ["This market is simulated."] if market.is_simulated else []
    if market.last_day:
        days = ", ".join(f"{count} {status.replace('_', ' ')}" for status, count in sorted(counts.items()))
        said.append(f"These findings are for {start} to {end} (days with data: {days}).")
    if counts["pending"] or (counts["held_back"] and not market.last_day):
        said.append("What follows is the last version that passed, not the latest inputs or settings.")
    if any((status, verdict) == ("partial", "crashed") for status, verdict, _ in partitions):
        said.append("An audit crashed, so some findings are missing from what follows.")
    return [*said, *(partitions[-1][2] if partitions else ())]
