"""Audits of language-model bidding."""

from analytics.audits.llm.coupling import COUPLING, TEMPERATURE
from analytics.audits.llm.levels import DISPERSION, RENT
from analytics.audits.llm.roster import AUDITORS, ROSTER

AGENTS = (ROSTER, AUDITORS, COUPLING, TEMPERATURE, DISPERSION, RENT)
