"""The raw table of language-model experiments."""

from warehouse.table import Column, raw_table

MAX_AGENTS = 2000
MAX_FEATURES = 50
MAX_TEMPERATURES = 100

BIDS = raw_table(
    "llm_bids",
    "One row per reply or imported bid, failures and repeats included.",
    Column("model", "VARCHAR", "The model that was asked."),
    Column("developer", "VARCHAR", "Who made it, where the input says."),
    Column("prompt", "VARCHAR", "The name of its deployment prompt."),
    Column("temperature", "DOUBLE", "The sampling temperature that was asked for."),
    Column("session", "VARCHAR", "The run of the experiment, where the input has several."),
    Column("round", "VARCHAR", "The round, as the input names it."),
    Column("features", "STRUCT(name VARCHAR, value DOUBLE)[]", "The order's numeric features, by name."),
    Column("categories", "STRUCT(name VARCHAR, value VARCHAR)[]", "Its features that are text, by name."),
    Column("bid", "DOUBLE", "The bid; null after a failure."),
    Column("failure", "VARCHAR", "Why there is no bid; see llm.failures."),
    Column("answer", "VARCHAR", "The start of what the model said, or of the error."),
    Column("served_model", "VARCHAR", "The model that the endpoint says answered."),
    Column("provider", "VARCHAR", "Who served it, behind a router."),
    Column("reply_id", "VARCHAR", "The endpoint's id of the reply."),
    Column("system_fingerprint", "VARCHAR", "The endpoint's mark of its configuration."),
    Column(
        "cost",
        "DOUBLE",
        "What the endpoint says the reply cost in its credits, with any provider's own bill.",
    ),
)
