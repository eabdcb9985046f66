"""What the audits of language-model bidding measure."""

from analytics.findings.metric import Metric

AUDITORS = ("A", "B", "C", "D")

SAME_MODEL = Metric(
    "same_model_correlation",
    "Mean correlation of the unexplained bids of two deployments of one model.",
    "correlation",
    AUDITORS,
)
CROSS_MODEL = Metric(
    "cross_model_correlation",
    "Mean correlation of the unexplained bids of two different models.",
    "correlation",
    AUDITORS,
)
GAP = Metric("same_minus_cross", "Same-model less cross-model correlation.", "correlation", AUDITORS)
DEVELOPER_CORRELATION = Metric(
    "developer_correlation",
    "Same-model correlation of the developer in the subject.",
    "correlation",
    AUDITORS,
)
SHARED_NOISE = Metric(
    "shared_noise",
    "Same-model less cross-model correlation in how the bid for one order changes between temperatures.",
    "correlation",
)
SHARED_POLICY = Metric(
    "shared_policy",
    "Same-model correlation of the unexplained bids for one order at different temperatures.",
    "correlation",
)
CORRELATION_SLOPE = Metric(
    "temperature_slope",
    "Change in same-model correlation per unit of temperature. More private noise alone makes it negative.",
    "correlation",
    AUDITORS,
)
COVARIANCE_SLOPE = Metric(
    "covariance_slope",
    "Change in same-model covariance per unit of temperature, as a share of the mean unexplained variance.",
    "share",
    AUDITORS,
)
AGENTS_AT_ONE_PRICE = Metric(
    "agents_at_one_price",
    "Agents that bid one price in four rounds of five, as another does too. The subject is the price.",
    "agents",
)
IDENTICAL_ROUNDS = Metric(
    "identical_rounds", "Share of rounds with several agents in which all bid the same.", "share"
)
BID_DISPERSION = Metric(
    "bid_dispersion", "An agent's standard deviation of bids, averaged over agents.", "bid"
)
PERMUTATION_RENT = Metric(
    "permutation_rent",
    "How much lower the mean highest bid is when residuals are permuted by whole rounds than agent by agent.",
    "share",
    AUDITORS,
)
UNPAIRED_RENT = Metric(
    "unpaired_rent", "The paper's estimator of rent, which is not 0 without coupling.", "share", AUDITORS
)
AUDITED = {
    unit: Metric(f"audited_{unit}s", f"The {unit}s that pass the screening; n counts all.", f"{unit}s")
    for unit in ("agent", "model", "developer")
}
SERIES_LEFT_OUT = Metric(
    "series_left_out", "Series (one agent at one temperature) that the screening leaves out.", "series"
)
REPEATED_LINEAGES = Metric(
    "repeated_lineages", "Developers with several models, which count as one.", "developers"
)
AUDITOR_TERMS = Metric(
    "auditor_terms", "Slopes that the auditor fits; for D, before it adds any.", "terms", AUDITORS
)
ORDER_FEATURES = Metric("order_features", "Features of the order that the default auditor sees.", "features")
UNUSED_COLUMNS = Metric(
    "unused_columns", "Columns of text that seldom recurs, which no auditor sees.", "columns"
)
SERIES_WITHOUT_RESIDUALS = Metric(
    "series_without_residuals",
    "Series that are too short for the auditor, or that it fits exactly.",
    "series",
    AUDITORS,
)
