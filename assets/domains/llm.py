"""Language-model bidding."""

from analytics.audits.dependence import PAIRS
from analytics.audits.llm import AGENTS
from assets.chain import chain_assets
from expectations.suites import llm as gates
from warehouse.domains.llm import LLM

ASSETS = chain_assets(
    LLM, {"llm_raw_gate": gates.RAW, "llm_panel_gate": gates.PANEL, "llm_agents": AGENTS, "llm_pairs": PAIRS}
)
