"""A user's own repeated auctions: one partition per market."""

from warehouse.steps import Domain, Step, audit_step, own, raw_gate
from warehouse.tables.auctions import BIDS

AUCTIONS = Domain(
    "auctions",
    by="market",
    raw=(BIDS.name,),
    steps=(
        raw_gate("auctions_raw_gate", BIDS.name),
        Step(
            "auctions_panels",
            "build",
            own(BIDS.name),
            writes=("auctions.bids", "auctions.conformed_bids", "auctions.pair_timing"),
            settings=("log_bids", "lowest_wins", "min_overlap"),
        ),
        Step("auctions_panel_gate", "gate", own("auctions.bids"), settings=("log_bids",)),
        Step(
            "auctions_operators",
            "build",
            own("auctions.bids") | {"raw.labels": "market"},
            writes=("auctions.operator_map",),
        ),
        audit_step("auctions_pairs", own("auctions.conformed_bids"), "audits.pairs"),
        audit_step(
            "auctions_market",
            own("auctions.conformed_bids", "auctions.pair_timing", "auctions.operator_map", "audits.pairs"),
            "audits.pair_leads",
        ),
    ),
    tables=(BIDS,),
)
