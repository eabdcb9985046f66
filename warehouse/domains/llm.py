"""Language-model bidding: one partition per experiment."""

from warehouse.domains import leads
from warehouse.steps import Domain, Step, audit_step, gate_step, raw_gate, same_partition
from warehouse.tables.llm import BIDS

LLM = Domain(
    "llm",
    by="market",
    raw=(BIDS.name,),
    steps=(
        raw_gate("llm_raw_gate", "expectations.suites.llm:RAW", BIDS.name),
        Step(
            "llm_panels",
            "build",
            same_partition(BIDS.name),
            writes=("llm.bids", "llm.failures", "llm.roster", "llm.conformed_bids"),
            settings=("max_failure_rate", "min_overlap"),
        ),
        gate_step(
            "llm_panel_gate", "expectations.suites.llm:PANEL", same_partition("llm.bids", "llm.failures")
        ),
        audit_step("llm_agents", "analytics.audits.llm:AGENTS", same_partition("llm.bids", "llm.roster")),
        audit_step(
            "llm_pairs",
            "analytics.audits.llm.pairs:PAIRS",
            same_partition("llm.bids", "llm.conformed_bids"),
            "audits.pairs",
        ),
        *leads.STEPS["llm"],
    ),
    tables=(BIDS,),
)
