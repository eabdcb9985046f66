"""Procurement markets."""

from analytics.audits.dependence import OPERATORS, PAIRS
from analytics.audits.procurement.batteries import OUTCOMES, ROBUSTNESS
from analytics.audits.procurement.screens import SCREENS
from assets.chain import chain_assets
from expectations.suites import procurement as gates
from warehouse.domains.procurement import PROCUREMENT

ASSETS = chain_assets(
    PROCUREMENT,
    {
        "procurement_raw_gate": gates.RAW,
        "procurement_panel_gate": gates.PANEL,
        "procurement_screens": SCREENS,
        "procurement_robustness": ROBUSTNESS,
        "procurement_outcomes": OUTCOMES,
        "procurement_pairs": PAIRS,
        "procurement_operators": OPERATORS,
    },
)
