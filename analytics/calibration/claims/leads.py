"""What the search for leads can say of a market."""

import polars as pl

from analytics.calibration.claim import TENDERS, Claim, Output, Said
from analytics.calibration.market import Truth

_FAMILIES = (*TENDERS, "builders")
_STEPS = ("procurement_leads", "auctions_leads")


def _strong(output: Output) -> Said:
    strong = output.table("audits.leads").filter(strength="strong")
    named = output.table("audits.lead_firms").join(strong, on="lead_id", how="semi")
    return Said(not strong.is_empty(), set(named["firm"]))


def _break(output: Output) -> Said:
    return Said(output.table("audits.lead_evidence").select((pl.col("trace") == "break").any()).item())


STRONG = Claim("strong_lead", "A lead is strong.", Truth.COLLUSION, _FAMILIES, _STEPS, _strong)
BREAK = Claim("break", "Bidding changed in a step.", Truth.BREAK, _FAMILIES, _STEPS, _break)
