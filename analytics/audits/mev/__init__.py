"""The audit of the MEV-Boost market that follows `analytics.audits.dependence.PAIRS`."""

from analytics.audits.dependence import OPERATORS
from analytics.audits.mev.blocks import BLOCKS, DELIVERED

MARKET = (*OPERATORS, BLOCKS, DELIVERED)
