"""Detail behind the procurement audits of cost and survival."""

from warehouse.table import Column, audit_table

COST_RECALL = audit_table(
    "cost_recall",
    "One row per screen and way of drawing up a shortlist: what it finds, and what it costs to open.",
    Column("screen", "VARCHAR", "The screen."),
    Column("gate_by", "VARCHAR", "What picks the firms to look into: screen or random."),
    Column("gate", "INTEGER", "Candidates whose bid files are opened."),
    Column("rerank_by", "VARCHAR", "What ranks them then: none, or the bids or combined forest."),
    Column("shortlist", "INTEGER", "Candidates kept from those."),
    Column("recall", "DOUBLE", "Share of all cobidders that are on the shortlist."),
    Column("precision", "DOUBLE", "Share of the shortlist that are cobidders."),
    Column("items", "DOUBLE", "Distinct tender-items that the gated firms entered."),
    Column("bid_rows", "DOUBLE", "All bid rows of those tender-items; one for an item without prices."),
    Column("firm_reduction", "DOUBLE", "Share of the candidates that stay unopened."),
    Column("bid_row_reduction", "DOUBLE", "Share of all candidates' bid rows that stay unopened."),
)

SURVIVAL = audit_table(
    "survival",
    "One row per group of always-losers and number of active years: a Kaplan-Meier curve.",
    Column("firm_group", "VARCHAR", "What the firm was by that year's end, such as frequent_cobidder."),
    Column("active_years", "INTEGER", "Years in which the firm had bid so far, that year included."),
    Column("at_risk", "INTEGER", "Firms of the group that reached so many active years."),
    Column("exits", "INTEGER", "Those of them that never bid again."),
    Column("survival", "DOUBLE", "Estimated share that stays for more than so many active years."),
)

TABLES = (COST_RECALL, SURVIVAL)
