"""The steps that find leads and give each market its verdict."""

from warehouse.steps import Step, audit_step, same_partition
from warehouse.tables.leads import TABLES, VERDICTS

_WRITES = [table.name for table in TABLES]
_TENDERS = (
    "entries",
    "bids",
    "item_details",
    "items",
    "firm_ids",
    "firms",
    "anchors",
    "operator_map",
    "flags",
    "flag_rates",
)
_PAIRS = ("audits.pairs", "audits.pair_leads")

STEPS: dict[str, tuple[Step, ...]] = {
    "mev": (),
    "llm": (),
    "procurement": (
        audit_step(
            "procurement_leads",
            "analytics.audits.leads:TENDERS",
            same_partition(*(f"procurement.{mart}" for mart in _TENDERS), *_PAIRS),
            *_WRITES,
        ),
    ),
    "auctions": (
        audit_step(
            "auctions_leads",
            "analytics.audits.leads:AUCTIONS",
            same_partition("auctions.bids", "auctions.operator_map", *_PAIRS),
            *_WRITES,
        ),
    ),
}
VIEWS = (VERDICTS,)
