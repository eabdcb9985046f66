"""A user's own repeated auctions: one partition per market."""

from warehouse.domains import leads
from warehouse.steps import Domain, Step, audit_step, gate_step, raw_gate, same_partition
from warehouse.tables.auctions import BIDS
from warehouse.tables.spellings import SPELLINGS

AUCTIONS = Domain(
    "auctions",
    by="market",
    raw=(BIDS.name,),
    steps=(
        raw_gate("auctions_raw_gate", "expectations.suites.auctions:RAW", BIDS.name),
        Step(
            "auctions_panels",
            "build",
            same_partition(BIDS.name) | {SPELLINGS.name: "market"},
            writes=("auctions.bids", "auctions.conformed_bids", "auctions.pair_timing"),
            settings=("log_bids", "lowest_wins", "min_overlap"),
        ),
        gate_step(
            "auctions_panel_gate",
            "expectations.suites.auctions:PANEL",
            same_partition("auctions.bids") | {"raw.labels": "market"},
            settings=("log_bids",),
        ),
        Step(
            "auctions_operators",
            "build",
            same_partition("auctions.bids") | {"raw.labels": "market"},
            writes=("auctions.operator_map",),
        ),
        audit_step(
            "auctions_pairs",
            "analytics.audits.dependence:PAIRS",
            same_partition("auctions.conformed_bids"),
            "audits.pairs",
        ),
        audit_step(
            "auctions_market",
            "analytics.audits.dependence:OPERATORS",
            same_partition(
                "auctions.conformed_bids", "auctions.pair_timing", "auctions.operator_map", "audits.pairs"
            ),
            "audits.pair_leads",
        ),
        *leads.STEPS["auctions"],
    ),
    tables=(BIDS,),
)
