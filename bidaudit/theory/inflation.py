"""How much of a screen's AUC bidding often earns by itself."""

from collections.abc import Sequence

from analytics.screening.inflation import PAPER_NOISE_SD, inflation_surface
from bidaudit.theory import published
from bidaudit.theory.sheet import Row, Sheet, sheet


def surface(cvs: Sequence[float], base_rates: Sequence[float], noise_sd: float) -> Sheet:
    paper = published.RAW_AUC if noise_sd == PAPER_NOISE_SD else {}
    rows = (
        Row(
            {"cv": cell["cv"], "base_rate": cell["base_rate"]},
            {"raw_auc": cell["raw_auc"], "inflation": cell["inflation"]},
            (paper.get((cell["cv"], cell["base_rate"])),),
        )
        for cell in inflation_surface(cvs, base_rates, noise_sd).sort("base_rate", "cv").to_dicts()
    )
    note = (
        f"The score is ln(1 + tenders) plus noise of standard deviation {noise_sd:g}, and knows nothing of "
        "conduct. The paper chose its noise to match its own market, at CV 2.79 and base rate 0.039."
    )
    return sheet("AUC of a screen that sees only how often a firm bids", rows, note)
