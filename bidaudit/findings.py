"""Findings as sentences, made from `audits.results` alone, after a word on the data that they rest on."""

from collections import Counter

from analytics.findings import sentences_of
from analytics.findings.results import Result, Results
from warehouse.duck import Connection, literal


def latest_results(con: Connection) -> list[tuple[str, Results]]:
    """Each published market's domain and latest results. Naming the last day spares reading the others."""
    markets = con.execute(
        """
        select domain, market, max(day) from quality.partitions where is_visible
        group by domain, market order by domain != 'mev', domain desc, market
        """
    ).fetchall()
    latest = []
    for domain, market, day in markets:
        period = f"period_end = {literal(day)} and period_start < period_end" if day else "true"
        query = f"select {', '.join(Result._fields)} from audits.results where market = ? and {period}"
        latest.append(
            (domain, Results(market, tuple(map(Result._make, con.execute(query, [market]).fetchall()))))
        )
    return latest


def findings(con: Connection) -> dict[str, list[str]]:
    [(is_simulated,)] = con.execute("select is_simulated from quality.workspace").fetchall()
    simulated = ["This market is simulated."] if is_simulated else []
    return {
        results.market: [*simulated, *_standing(con, domain, results), *sentences_of(domain, results)]
        for domain, results in latest_results(con)
    }


def _standing(con: Connection, domain: str, results: Results) -> list[str]:
    """Which days the findings cover, and whether they are out of date."""
    start, end = results.rows[0].period_start, results.rows[0].period_end
    within = f"day between {literal(start)} and {literal(end)}" if domain == "mev" else "true"
    query = f"select status from quality.partitions where market = {literal(results.market)} and {within}"
    days = Counter(status for (status,) in con.execute(query).fetchall())
    said = []
    if domain == "mev":
        counts = ", ".join(f"{count} {status.replace('_', ' ')}" for status, count in sorted(days.items()))
        said.append(f"These findings are for {start} to {end} (days with data: {counts}).")
    if days["pending"] or (domain != "mev" and days["held_back"]):
        said.append("What follows is the last version that passed, not the latest inputs or settings.")
    return said
