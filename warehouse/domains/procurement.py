"""Procurement: one partition per market, whose inputs are reduced one by one."""

from warehouse.steps import Domain, Step, audit_step, own, raw_gate
from warehouse.tables import procurement, procurement_views, robustness, screens

RAW = (procurement.TENDERS.name, procurement.ANCHORS.name, procurement.SCORES.name)


def _marts(*names: str) -> tuple[str, ...]:
    return tuple(f"procurement.{name}" for name in names)


_INPUTS = _marts("input_items", "input_bids", "input_firms")
_PANEL = _marts("firm_ids", "entries", "item_details", "items", "cells", "funnel")
_PRICED = _marts("bid_screens", "conformed_bids", "pair_timing")
_FIRMS = _marts("firms", "anchors", "scores")
_FRAMES = (*_marts("entries", "items"), *_FIRMS)

PROCUREMENT = Domain(
    "procurement",
    by="market",
    raw=RAW,
    steps=(
        raw_gate("procurement_raw_gate", *RAW),
        Step("procurement_inputs", "build", own("raw.tenders"), _INPUTS, ("modalities",), per_input=True),
        Step(
            "procurement_panel",
            "build",
            own(*_INPUTS, "quality.rejected_rows"),
            writes=(*_PANEL, *_PRICED),
            settings=("cnpj_rules", "firm_grain", "lowest_wins"),
        ),
        # Apart from the panel, so that new anchors, scores or labels renumber no bids.
        Step(
            "procurement_firms",
            "build",
            own(*_marts("firm_ids", "entries", "conformed_bids"), "raw.anchors", "raw.scores", "raw.labels"),
            writes=(*_FIRMS, "procurement.operator_map"),
            settings=("firm_grain", "excluded_cases"),
        ),
        Step("procurement_panel_gate", "gate", own(*_PANEL, *_FIRMS, "raw.scores")),
        audit_step("procurement_screens", own(*_FRAMES), *(table.name for table in screens.TABLES)),
        audit_step(
            "procurement_robustness", own(*_FRAMES, "procurement.bid_screens"), robustness.COST_RECALL.name
        ),
        audit_step("procurement_outcomes", own(*_FRAMES), robustness.SURVIVAL.name),
        audit_step("procurement_pairs", own("procurement.conformed_bids"), "audits.pairs"),
        audit_step(
            "procurement_operators",
            own(*_marts("conformed_bids", "pair_timing", "operator_map"), "audits.pairs"),
            "audits.pair_leads",
        ),
    ),
    tables=(
        procurement.TENDERS,
        procurement.ANCHORS,
        procurement.SCORES,
        *screens.TABLES,
        *robustness.TABLES,
    ),
    views=(*procurement_views.VIEWS, screens.SIDE_BY_SIDE),
)
