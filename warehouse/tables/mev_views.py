"""Views over the published MEV tables."""

from warehouse.table import View

BIDS = View(
    "mev.bids",
    "One row per distinct bid, as it was first sighted.",
    "select * from raw.mev_bids anti join mev.duplicate_bids using (day, input_id, line)",
    like=("raw.mev_bids",),
)

OPERATORS = View(
    "mev.operators",
    "One row per key, with its operator and the evidence for it as known on the latest day.",
    "select * from mev.operator_history where day = (select max(day) from mev.operator_history)",
    like=("mev.operator_history",),
)

VIEWS = (BIDS, OPERATORS)
