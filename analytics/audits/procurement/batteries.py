"""The audits that test a screen's reach, and those of what follows where flagged firms bid."""

from analytics.audits.procurement.bid_layer import FORESTS, TENDER_SCREENS
from analytics.audits.procurement.cases import CASES, CLUSTERED
from analytics.audits.procurement.cost import COST
from analytics.audits.procurement.leakage import LABELS, LEAKAGE
from analytics.audits.procurement.prices import PRICES
from analytics.audits.procurement.survival import SURVIVAL
from analytics.audits.procurement.timing import TIMING

ROBUSTNESS = (TIMING, CASES, CLUSTERED, LEAKAGE, LABELS, TENDER_SCREENS, FORESTS, COST)
OUTCOMES = (PRICES, SURVIVAL)
