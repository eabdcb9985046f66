"""The MEV-Boost market."""

from analytics.audits.dependence import PAIRS
from analytics.audits.mev import MARKET
from assets.chain import chain_assets
from assets.fetch import fetch
from expectations.suites import mev as gates
from warehouse.domains.mev import MEV

ASSETS = chain_assets(
    MEV,
    {
        "mev_raw_gate": gates.RAW,
        "mev_panel_gate": gates.PANEL,
        "mev_day_pairs": PAIRS,
        "mev_day_market": MARKET,
        "mev_window_pairs": PAIRS,
        "mev_window_market": MARKET,
    },
    fetch,
)
