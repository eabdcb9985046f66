"""The kinds of market, each a chain of steps."""

from warehouse.domains.auctions import AUCTIONS
from warehouse.domains.llm import LLM
from warehouse.domains.mev import MEV
from warehouse.domains.procurement import PROCUREMENT

DOMAINS = {domain.name: domain for domain in (MEV, PROCUREMENT, LLM, AUCTIONS)}
