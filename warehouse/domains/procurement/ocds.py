"""The step that compiles a market's OCDS releases into bids."""

from warehouse.steps import Step, same_partition
from warehouse.tables.ocds import OCDS_RELEASES

BIDS, CONTESTS, SUPPLIES = (f"procurement.ocds_{name}" for name in ("bids", "contests", "supplies"))

STEP = Step(
    "procurement_ocds",
    "build",
    same_partition(OCDS_RELEASES.name),
    writes=(BIDS, CONTESTS, SUPPLIES),
    settings=("ocds_party_ids",),
    as_input="ocds",
)
