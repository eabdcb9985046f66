"""The dependence audit of any repeated auction, as two batteries.

`PAIRS` reads bids alone, so a new label leaves it fresh. `OPERATORS` reads its pairs and who runs whom.
"""

from analytics.audits.dependence.concentration import CLUSTERS, LEADERSHIP
from analytics.audits.dependence.detector import DETECTOR, LABELS
from analytics.audits.dependence.floors import CLEANED_FLOOR, LEADS
from analytics.audits.dependence.pairs import CORRELATIONS, FACTORS, KAPPA
from analytics.audits.dependence.rent import RENT

PAIRS = (CORRELATIONS, KAPPA, FACTORS)
OPERATORS = (CLEANED_FLOOR, LEADS, LABELS, DETECTOR, CLUSTERS, LEADERSHIP, RENT)
