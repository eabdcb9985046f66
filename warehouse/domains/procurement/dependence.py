"""The steps of the dependence audit in a market of tenders."""

from warehouse.domains.procurement.panel import marts
from warehouse.steps import Step, audit_step, same_partition

BUILDS = (
    Step("procurement_awards", "build", same_partition(*marts("entries", "firm_ids")), marts("awards")),
)
AUDITS = (
    audit_step(
        "procurement_pairs",
        "analytics.audits.dependence:PAIRS",
        same_partition("procurement.conformed_bids"),
        "audits.pairs",
    ),
    audit_step(
        "procurement_operators",
        "analytics.audits.dependence:TENDERS",
        same_partition(*marts("conformed_bids", "pair_timing", "operator_map", "awards"), "audits.pairs"),
        "audits.pair_leads",
    ),
)
