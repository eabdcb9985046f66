"""The tables that every audit writes to, and the views over them."""

from warehouse.table import Column, View, audit_table

_FINGERPRINT = Column(
    "fingerprint", "VARCHAR", "Digest of the data, settings and code; see audits.provenance."
)

RESULTS = audit_table(
    "results",
    "One row per finding.",
    Column("audit", "VARCHAR", "The audit that made the finding."),
    Column("subject", "VARCHAR", "The screen, case, stratum, operator or pair it is about, if any."),
    Column("metric", "VARCHAR", "What was measured."),
    Column("variant", "VARCHAR", "How it was measured; the main figure is `default`."),
    Column("value", "DOUBLE", "The estimate; null unless the status is ok."),
    Column("ci_low", "DOUBLE", "Lower end of the 95% interval, where there is one."),
    Column("ci_high", "DOUBLE", "Upper end of the 95% interval, where there is one."),
    Column("p_value", "DOUBLE", "The p-value, where there is a test."),
    Column("n", "BIGINT", "How many units the estimate rests on."),
    Column("status", "VARCHAR", "ok, too_few, missing_input or crashed. Only ok is a finding."),
    Column("reason", "VARCHAR", "Why there is no finding, or what qualifies it."),
    Column("feed", "VARCHAR", "The feeds of the MEV bids in the period; archive_top is censored."),
    Column("seed", "BIGINT", "Seed of the audit's random draws."),
    _FINGERPRINT,
)

PROVENANCE = audit_table(
    "provenance",
    "One row per fingerprint in audits.results: what those findings were computed from.",
    _FINGERPRINT,
    Column("step", "VARCHAR", "The step that ran the audits."),
    Column("code_version", "VARCHAR", "Digest of the source code that the step ran."),
    Column("settings", "VARCHAR", "The settings in force, as JSON."),
    Column("partitions", "VARCHAR[]", "The partitions read; quality.partitions names their inputs."),
    Column("tables", "VARCHAR[]", "The tables read."),
)

LATEST = View(
    "audits.latest",
    "Each market's findings for its latest period; for MEV, the latest trailing window.",
    """
    select * from audits.results
    qualify rank() over (partition by market order by period_end desc, period_start) = 1
    """,
    like=("audits.results",),
)
