"""What the dependence audit may assert."""

from analytics.calibration.claim import TENDERS, Claim, Output, Said
from analytics.calibration.market import Truth
from analytics.findings.dependence_metrics import STANDOUTS, UNATTRIBUTED

_RESEMBLANCE = Truth.COLLUSION | Truth.UNRECORDED_CAUSE
_FAMILIES = (*TENDERS, "builders")
_STEPS = ("procurement_operators", "auctions_market")


def _bid_alike(output: Output) -> Said:
    if not output.results.value(STANDOUTS):
        return Said(False)
    pairs = output.table("audits.pair_leads").filter("stands_out", is_same_operator=False)
    return Said(True, {*pairs["bidder_a"], *pairs["bidder_b"]})


def _splits(output: Output) -> Said:
    return Said(bool(output.results.value(UNATTRIBUTED)))


BID_ALIKE = Claim(
    "bid_alike", "Named rivals' bids resemble each other.", _RESEMBLANCE, _FAMILIES, _STEPS, _bid_alike
)
SPLITS = Claim(
    "market_splits", "The market splits, and no side is named.", _RESEMBLANCE, _FAMILIES, _STEPS, _splits
)
