"""The steps that set a market's firms against its anchors, and audit its screens."""

from warehouse.domains.procurement.panel import marts
from warehouse.steps import Step, audit_step, gate_step, same_partition
from warehouse.tables import anchors, robustness, screens

_FIRMS = marts("firms", "anchors", "scores")
_FRAMES = (*marts("entries", "items"), *_FIRMS)

# Apart from the panel, so that new anchors, scores or labels renumber no bids.
BUILDS = (
    Step(
        "procurement_firms",
        "build",
        same_partition(
            *marts("firm_ids", "entries", "item_details"),
            "raw.anchors",
            "raw.scores",
            "raw.labels",
        ),
        writes=(*_FIRMS, "procurement.item_scores", "procurement.operator_map"),
        settings=("firm_grain", "excluded_cases"),
    ),
    gate_step(
        "procurement_scores_gate",
        "expectations.suites.screens:SCORES",
        same_partition(*marts("items", "scores", "item_scores"), "raw.scores"),
    ),
)
AUDITS = (
    audit_step(
        "procurement_verdicts",
        "analytics.audits.procurement.conclusion:VERDICTS",
        same_partition(*_FRAMES, "procurement.item_scores"),
        screens.SCREEN_NULLS.name,
    ),
    audit_step(
        "procurement_screens",
        "analytics.audits.procurement.screens:SCREENS",
        same_partition(*_FRAMES),
        *(table.name for table in screens.TABLES if table is not screens.SCREEN_NULLS),
    ),
    audit_step(
        "procurement_robustness",
        "analytics.audits.procurement.batteries:ROBUSTNESS",
        same_partition(*_FRAMES, "procurement.bid_screens"),
        robustness.COST_RECALL.name,
    ),
    audit_step(
        "procurement_outcomes",
        "analytics.audits.procurement.batteries:OUTCOMES",
        same_partition(*_FRAMES),
        robustness.SURVIVAL.name,
    ),
)
TABLES = (anchors.ANCHORS, anchors.SCORES, *screens.TABLES, *robustness.TABLES)
VIEWS = (screens.SIDE_BY_SIDE,)
