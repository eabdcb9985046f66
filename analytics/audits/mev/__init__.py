"""The audit of the MEV-Boost market that follows `analytics.audits.dependence.PAIRS`."""

from analytics.audits.dependence import OPERATORS
from analytics.audits.mev.auctions import CANCELLATIONS, MARGINS, TIMING
from analytics.audits.mev.blocks import BLOCKS, DELIVERED, GAPS, PROFIT
from analytics.audits.mev.relays import RELAYS

OUTCOMES = (BLOCKS, GAPS, DELIVERED, RELAYS, TIMING, MARGINS, CANCELLATIONS, PROFIT)
MARKET = (*OPERATORS, *OUTCOMES)
