"""The detail behind the audits of cartel screens."""

from warehouse.table import Column, View, audit_table

_FIRM = Column("firm", "VARCHAR", "The firm's cleaned id.")
_SCREEN = Column("screen", "VARCHAR", "The screen: frequent_loser, or a column of the user's scores.")
_IS_COBIDDER = Column(
    "is_cobidder",
    "BOOLEAN",
    "The label: a candidate that shared a tender-item with an anchor, which is no proof of conduct. "
    "Null for anchors and in a market without any.",
)

FIRMS = audit_table(
    "firms",
    "One row per market and firm, with its label, exposure and rank.",
    _FIRM,
    Column("firm_name", "VARCHAR", "The firm's name, if the source gives one."),
    Column("tenders_count", "INTEGER", "Tender-items that the firm entered."),
    Column("wins", "INTEGER", "Tender-items that the firm won."),
    Column("is_anchor", "BOOLEAN", "The firm is a convicted one."),
    Column("is_frequent_loser", "BOOLEAN", "The firm never won and entered at least the threshold."),
    Column("is_candidate", "BOOLEAN", "The firm never won and is not an anchor. Screens rank only these."),
    _IS_COBIDDER,
    Column("exposure", "INTEGER", "Its tender-items in cells where an anchor bid; null where the label is."),
    Column("shared_items", "INTEGER", "Its tender-items that an anchor entered; null where the label is."),
    Column(
        "rank", "INTEGER", "A candidate's place by the frequent-loser score, from 1. Ties share the best."
    ),
)

SCREEN_RANKS = audit_table(
    "screen_ranks",
    "One row per market, screen and candidate that the screen scores.",
    _SCREEN,
    _FIRM,
    Column("score", "DOUBLE", "The screen's score; higher is more suspect."),
    Column("rank", "INTEGER", "The candidate's place by that score, from 1. Ties share the best."),
    _IS_COBIDDER,
)

SCREEN_NULLS = audit_table(
    "screen_nulls",
    "One row per market, screen and shuffle of the anchors: the null on which the conclusion rests.",
    _SCREEN,
    Column("draw", "INTEGER", "The shuffle's number, from 1."),
    Column("auc", "DOUBLE", "Its within-stratum AUC, after the crowding allowance and the widening."),
)

INFLATION_SURFACE = audit_table(
    "inflation_surface",
    "One row per market and point of the model surface: the AUC of a score that knows only a Gamma volume.",
    Column("cv", "DOUBLE", "Coefficient of variation of the always-losers' tender counts."),
    Column("base_rate", "DOUBLE", "Share of candidates that are cobidders."),
    Column("raw_auc", "DOUBLE", "The AUC of volume itself. All above 0.5 is inflation."),
    Column("noisy_auc", "DOUBLE", "The same with the noise that fits the surface to the paper's market."),
    Column("is_market", "BOOLEAN", "This is the market's own point, and not one of the grid."),
)

_FIGURES = {
    "raw_auc": "The screen's AUC for cobidders among the candidates that it scores.",
    "scored_volume_only_auc": "The AUC that bidding often would earn by itself among the same candidates.",
    "within_stratum_auc": "The screen's AUC among firms of equal exposure.",
    "chance_auc": "What chance gives among those firms, on average.",
    "detectable_auc": "The within-stratum AUC that would be found 4 times in 5, where chance gives 0.5.",
}

SIDE_BY_SIDE = View(
    "audits.screens",
    "One row per market and screen: the conclusion and the figures behind it.",
    f"""
    select
        market,
        subject as screen,
        max(
            case
                when status = 'missing_input' then 'no anchors'
                when status = 'too_few' then 'too little data'
                when value = 1 then 'signal beyond opportunity'
                else 'no signal beyond opportunity'
            end
        ) filter (metric = 'conclusion') as conclusion,
        {", ".join(f"max(value) filter (metric = '{name}') as {name}" for name in _FIGURES)},
        max(p_value) filter (metric = 'conclusion') as p_value,
        max(reason) filter (metric = 'conclusion') as reason
    from audits.results
    where variant = 'default' and subject is not null and metric in {("conclusion", *_FIGURES)}
    group by market, subject
    """,
    like=("audits.results", "audits.screen_ranks"),
    comments=(("conclusion", "Whether the screen finds more than opportunity explains."), *_FIGURES.items()),
)

TABLES = (FIRMS, SCREEN_RANKS, SCREEN_NULLS, INFLATION_SURFACE)
