"""Language-model bidding: one partition per experiment."""

from warehouse.steps import Domain, Step, audit_step, own, raw_gate
from warehouse.tables.llm import BIDS

LLM = Domain(
    "llm",
    by="market",
    raw=(BIDS.name,),
    steps=(
        raw_gate("llm_raw_gate", BIDS.name),
        Step(
            "llm_panels",
            "build",
            own(BIDS.name),
            writes=("llm.bids", "llm.failures", "llm.roster", "llm.conformed_bids"),
            settings=("max_failure_rate", "min_overlap"),
        ),
        Step("llm_panel_gate", "gate", own("llm.bids", "llm.failures")),
        audit_step("llm_agents", own("llm.bids", "llm.roster")),
        audit_step("llm_pairs", own("llm.conformed_bids"), "audits.pairs"),
    ),
    tables=(BIDS,),
)
