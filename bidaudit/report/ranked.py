"""The firms that a screen ranks highest, with the tenders that they share with convicted firms."""

import polars as pl

from analytics.findings.screen_metrics import CONCLUSION
from analytics.findings.words import counted
from bidaudit.report.market import Market
from bidaudit.report.parts import Cell, Noted, NotShown, Table

LISTED_FIRMS = 10
NAMED_TENDERS = 3
_CAUTIONS = {
    1.0: "A high rank is a place to look, not proof of conduct.",
    0.0: "Among these firms the screen shows no signal beyond opportunity, so a high rank is no ground for suspicion.",
    None: "This screen could not be judged, so a high rank is no ground for suspicion.",
}


def top_firms(market: Market, screen: str) -> Table:
    firms = (
        market.rows(
            f"""
            select ranks.rank, firm, firm_name, tenders_count, shared_items
            from (from audits.screen_ranks where {market.latest} and screen = ?) as ranks
            inner join (from audits.firms where {market.latest}) using (firm)
            order by ranks.rank, firm
            """,
            screen,
        )
        .with_columns(tied=pl.len().over("rank"))
        .head(LISTED_FIRMS)
    )
    if firms.is_empty():
        raise NotShown("the screen scores no firm that only lost")
    shared = _shared_tenders(market, firms["firm"].to_list())
    has_anchors = not firms["shared_items"].has_nulls()
    rows: list[list[Cell]] = [
        [
            f"{rank:,}{' (tie)' if tied > 1 else ''}",
            Noted(name or firm, name and firm),
            f"{entered:,}",
            *([f"{met:,}", _some(shared.get(firm, []), met)] if has_anchors else []),
        ]
        for rank, firm, name, entered, met, tied in firms.rows()
    ]
    unlisted = firms["tied"][-1] - (firms["rank"] == firms["rank"][-1]).sum()
    return Table(
        ["Rank", "Firm", "Tender-items", *["Shared with convicted firms", "In tenders"] * has_anchors],
        rows,
        _CAUTIONS[market.results.value(CONCLUSION, subject=screen)]
        + " Only firms that only lost and were not convicted are ranked."
        + (f" The last place is shared with {counted(unlisted, 'firm')} not listed." if unlisted else ""),
        numbers=range(2, 4),
    )


def _shared_tenders(market: Market, firms: list[str]) -> dict[str, list[str]]:
    """The latest tender-items that each of these firms entered beside an anchor."""
    entries, items, everyone = (
        f"(from procurement.{table} where {market.latest})" for table in ("entries", "item_details", "firms")
    )
    query = f"""
        with held as (select item_id from audits.anchor_entries where {market.latest})
        select firm, list(concat_ws('/', tender, item) order by date desc, item_id desc)[:{NAMED_TENDERS}]
        from {entries}
        inner join (from {everyone} where firm in $1) using (firm_id)
        semi join held using (item_id)
        inner join {items} using (item_id)
        group by firm
    """
    return dict(market.rows(query, firms).rows())


def _some(tenders: list[str], count: int) -> str:
    return ", ".join(tenders) + (f" and {count - len(tenders):,} more" if count > len(tenders) else "")
