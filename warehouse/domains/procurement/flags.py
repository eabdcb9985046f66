"""The steps that raise red flags, and say how often each fires and whether it finds convicted firms."""

from warehouse.domains.procurement import ocds
from warehouse.domains.procurement.panel import marts
from warehouse.settings.flags import FlagSettings
from warehouse.steps import Step, audit_step, same_partition
from warehouse.table import View

_FLAGS = marts("flags", "flag_rates")

# Some flags need no losing bids, so they are shown even where the lack of those holds the market back.
BUILD = Step(
    "procurement_flags",
    "build",
    same_partition(
        "raw.tenders", *ocds.STEP.writes, *marts("firm_ids", "entries", "bids", "item_details", "items")
    ),
    writes=_FLAGS,
    settings=(*FlagSettings.model_fields, "modalities", "lowest_wins"),
    stands_alone=True,
)
AUDIT = audit_step(
    "procurement_flag_verdicts",
    "analytics.audits.flags:AUDITS",
    same_partition(*_FLAGS, *marts("entries", "items", "firms", "anchors")),
)

VIEWS = (
    View(
        "audits.red_flags",
        "One row per red flag raised. A flag is a reason to look, and no evidence of collusion.",
        "select market, flag, subject_kind, subject, item, value, tenders from procurement.flags",
        like=("procurement.flags",),
    ),
)
