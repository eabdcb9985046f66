"""A user's own repeated auctions."""

from analytics.audits.dependence import OPERATORS, PAIRS
from assets.chain import chain_assets
from expectations.suites import auctions as gates
from warehouse.domains.auctions import AUCTIONS

ASSETS = chain_assets(
    AUCTIONS,
    {
        "auctions_raw_gate": gates.RAW,
        "auctions_panel_gate": gates.PANEL,
        "auctions_pairs": PAIRS,
        "auctions_market": OPERATORS,
    },
)
