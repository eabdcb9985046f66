"""The steps that make one panel of a market's inputs, which are reduced one by one."""

from warehouse.domains.procurement import ocds
from warehouse.steps import Step, gate_step, raw_gate, same_partition
from warehouse.tables import anchors, procurement, procurement_views
from warehouse.tables.ocds import OCDS_RELEASES
from warehouse.tables.spellings import SPELLINGS

RAW = (procurement.TENDERS.name, OCDS_RELEASES.name, anchors.ANCHORS.name, anchors.SCORES.name)


def marts(*names: str) -> tuple[str, ...]:
    return tuple(f"procurement.{name}" for name in names)


_INPUTS = marts("input_items", "input_bids", "input_firms")
_PANEL = marts("firm_ids", "entries", "bids", "item_details", "items", "cells", "funnel")

STEPS = (
    raw_gate("procurement_raw_gate", "expectations.suites.procurement:RAW", *RAW),
    ocds.STEP,
    Step(
        "procurement_inputs",
        "build",
        same_partition("raw.tenders", ocds.BIDS),
        _INPUTS,
        ("modalities",),
        per_input=True,
    ),
    Step(
        "procurement_panel",
        "build",
        same_partition(*_INPUTS, "quality.rejected_rows") | {SPELLINGS.name: "market"},
        writes=(*_PANEL, *marts("bid_screens", "conformed_bids", "pair_timing")),
        settings=("cnpj_rules", "firm_grain", "lowest_wins"),
    ),
)
GATE = gate_step(
    "procurement_panel_gate",
    "expectations.suites.procurement:PANEL",
    same_partition(
        *_PANEL, *marts("firms", "anchors", "flags"), "raw.anchors", "raw.labels", ocds.BIDS, ocds.CONTESTS
    ),
    settings=("modalities", "excluded_cases"),
)
TABLES = (procurement.TENDERS, OCDS_RELEASES)
VIEWS = procurement_views.VIEWS
