"""Procurement: one partition per market."""

from warehouse.domains import leads
from warehouse.domains.procurement import dependence, flags, panel, screens
from warehouse.steps import Domain

PROCUREMENT = Domain(
    "procurement",
    by="market",
    raw=panel.RAW,
    steps=(
        *panel.STEPS,
        *dependence.BUILDS,
        *screens.BUILDS,
        flags.BUILD,
        panel.GATE,
        *screens.AUDITS,
        *dependence.AUDITS,
        flags.AUDIT,
        *leads.STEPS["procurement"],
    ),
    tables=(*panel.TABLES, *screens.TABLES),
    views=(*panel.VIEWS, *screens.VIEWS, *flags.VIEWS),
)
