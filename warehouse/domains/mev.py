"""The MEV-Boost market: one partition per UTC day."""

from collections.abc import Collection
from datetime import date, timedelta

from warehouse.domains import leads
from warehouse.steps import Domain, Gap, Span, Step, audit_step, gate_step, raw_gate, same_partition
from warehouse.tables import mev, mev_views

RAW = (mev.BIDS.name, mev.HEADERS.name, mev.DELIVERIES.name, mev.PROFITS.name)
AUDITED = (
    "mev.pair_timing",
    "mev.blocks",
    "mev.missed_slots",
    "mev.unrelayed_blocks",
    "mev.auctions",
    "mev.relay_shares",
    "mev.operator_relays",
)


def _audits(period: str, span: Span) -> tuple[Step, Step]:
    """Pairs know no operators, so a new label leaves them standing."""
    bids: dict[str, Span] = {"mev.conformed_bids": span}
    market = bids | dict.fromkeys(AUDITED, span) | same_partition("audits.pairs", "mev.operator_map")
    return (
        audit_step(f"mev_{period}_pairs", "analytics.audits.dependence:PAIRS", bids, "audits.pairs"),
        audit_step(f"mev_{period}_market", "analytics.audits.mev:MARKET", market, "audits.pair_leads"),
    )


def _missing_edges(day: str, editions: Collection[str]) -> Gap | None:
    """The archive is cut by the collector's clock, so a day's first and last bids lie in its neighbours."""
    days = [date.fromisoformat(day) + timedelta(offset) for offset in (-1, 0, 1)]
    missing = [
        str(d)
        for d in days
        if not any(mev.archive_edition(d, is_top=top) in editions for top in (False, True))
    ]
    if missing and day not in missing:
        return Gap(f"its edges await the archive of {' and '.join(missing)}", days_around=1)
    return None


MEV = Domain(
    "mev",
    by="day",
    raw=RAW,
    steps=(
        raw_gate("mev_raw_gate", "expectations.suites.mev:RAW", *RAW),
        Step(
            "mev_panels",
            "build",
            same_partition(*RAW),
            writes=(
                "mev.blocks",
                "mev.missed_slots",
                "mev.panel",
                "mev.standing_bids",
                "mev.conformed_bids",
                "mev.pair_timing",
                "mev.duplicate_bids",
                "mev.key_evidence",
                "mev.relay_coverage",
            ),
            settings=("cutoff_ms", "min_shared_blocks"),
        ),
        gate_step(
            "mev_panel_gate",
            "expectations.suites.mev:PANEL",
            same_partition("mev.panel", "mev.blocks", "mev.duplicate_bids", mev.BIDS.name, mev.FETCHES.name),
        ),
        Step(
            "mev_operators",
            "build",
            {
                "mev.key_evidence": "history",
                "raw.labels": "market",
                **same_partition("mev.blocks", "mev.standing_bids"),
            },
            writes=(
                "mev.operator_history",
                "mev.operator_links",
                "mev.operator_map",
                "mev.operator_shares",
                "mev.relay_shares",
                "mev.operator_relays",
                "mev.unrelayed_blocks",
                "mev.auctions",
            ),
            settings=("window_days", "min_shared_blocks", "aliases"),
        ),
        *_audits("day", "partition"),
        *_audits("window", "window"),
        *leads.STEPS["mev"],
    ),
    tables=(mev.BIDS, mev.HEADERS, mev.DELIVERIES, mev.PROFITS, mev.FETCHES),
    views=mev_views.VIEWS,
    gap=_missing_edges,
)
