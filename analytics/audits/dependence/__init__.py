"""The dependence audit of any repeated auction, as batteries.

`PAIRS` reads bids alone, so a new label leaves it fresh. `OPERATORS` reads its pairs and who runs whom.
`TENDERS` is `OPERATORS` for a market that records its winners.
"""

from analytics.audits.dependence.concentration import AWARDS, CLUSTERS, LEADERSHIP
from analytics.audits.dependence.detector import DETECTOR, LABELS
from analytics.audits.dependence.floors import CLEANED_FLOOR
from analytics.audits.dependence.pairs import CORRELATIONS, FACTORS, KAPPA
from analytics.audits.dependence.price_rule import PRICE_RULE
from analytics.audits.dependence.rent import RENT
from analytics.audits.dependence.standouts import STANDOUTS

PAIRS = (CORRELATIONS, KAPPA, FACTORS)
OPERATORS = (CLEANED_FLOOR, STANDOUTS, LABELS, DETECTOR, CLUSTERS, LEADERSHIP, RENT)
TENDERS = (PRICE_RULE, AWARDS, *OPERATORS)
