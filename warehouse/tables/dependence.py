"""Detail tables of the dependence audit."""

from warehouse.table import Column, audit_table

_PAIR = (
    Column("bidder_a", "VARCHAR", "The bidder whose name sorts first."),
    Column("bidder_b", "VARCHAR", "The other bidder."),
    Column("correlation", "DOUBLE", "Correlation of the two bidders' unexplained bids."),
    Column("shared_rounds", "BIGINT", "Rounds in which both bid."),
)
_IS_PAST_FAMILY = Column(
    "is_past_family_threshold",
    "BOOLEAN",
    "The correlation is above the family threshold. Null under round_mean.",
)

PAIRS = audit_table(
    "pairs",
    "One row per period, estimator and pair of bidders that share enough rounds.",
    Column("estimator", "VARCHAR", "default, or round_mean, which is for comparison and is never tested."),
    *_PAIR,
    Column(
        "scored_rounds", "BIGINT", "Shared rounds used: under default, those with two other blocs in them."
    ),
    Column("pair_threshold", "DOUBLE", "This pair's two-sided 5% threshold under chance alone."),
    Column("family_threshold", "DOUBLE", "The same when 5% is the chance of any pair exceeding its own."),
    Column("is_past_pair_threshold", "BOOLEAN", "The correlation is above the pair threshold."),
    _IS_PAST_FAMILY,
)

PAIR_LEADS = audit_table(
    "pair_leads",
    "One row per period and pair that is above the floor or past the family threshold. "
    "A lead is no proof of conduct.",
    *_PAIR,
    Column("operator_a", "VARCHAR", "Who runs bidder_a."),
    Column("operator_b", "VARCHAR", "Who runs bidder_b."),
    Column("is_same_operator", "BOOLEAN", "One operator is known to run both."),
    Column("floor", "DOUBLE", "The period's floor after every cleaning that its data allows."),
    Column("is_above_floor", "BOOLEAN", "Above that floor, as a twentieth of rival pairs are in any market."),
    _IS_PAST_FAMILY,
    Column(
        "is_cosubmitting",
        "BOOLEAN",
        "The median gap between their bids is within timing_gap_s; null if untimed.",
    ),
    Column(
        "leapfrog_rate",
        "DOUBLE",
        "Share of shared rounds in which one took the lead straight from the other.",
    ),
    Column(
        "is_alike_without_competing",
        "BOOLEAN",
        "Above the floor and the family threshold, and leapfrogging far less than with other bidders.",
    ),
)

TABLES = (PAIRS, PAIR_LEADS)
