"""Audits of language-model bidding."""

from analytics.audits.llm.coupling import COUPLING
from analytics.audits.llm.levels import DISPERSION, RENT
from analytics.audits.llm.prices import ONE_PRICE
from analytics.audits.llm.roster import AUDITORS, ROSTER
from analytics.audits.llm.sharing import SHARING
from analytics.audits.llm.temperature import TEMPERATURE

AGENTS = (ROSTER, ONE_PRICE, AUDITORS, COUPLING, SHARING, TEMPERATURE, DISPERSION, RENT)
