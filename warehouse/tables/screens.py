"""The detail behind the audits of cartel screens."""

from warehouse.table import Column, View, audit_table

_FIRM = Column("firm", "VARCHAR", "The firm's cleaned id.")
_SCREEN = Column("screen", "VARCHAR", "The screen: frequent_loser, or a column of the user's scores.")
_IS_COBIDDER = Column(
    "is_cobidder",
    "BOOLEAN",
    "The label: a candidate that shared a tender-item with an anchor during its conduct, which is no proof of conduct. "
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
    Column("is_frequent_loser", "BOOLEAN", "The firm never won and its losses reach the threshold."),
    Column("is_candidate", "BOOLEAN", "The firm only ever lost and is not an anchor."),
    _IS_COBIDDER,
    Column("exposure", "INTEGER", "Its tender-items in cells where an anchor bid; null where the label is."),
    Column(
        "shared_items",
        "INTEGER",
        "Its tender-items that an anchor entered during its conduct; null where the label is.",
    ),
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

ANCHOR_ENTRIES = audit_table(
    "anchor_entries",
    "One row per market, case and tender-item that one of its anchors entered during the conduct.",
    Column("item_id", "INTEGER", "The tender-item, as numbered in procurement.item_details."),
    Column("firm_id", "INTEGER", "The anchor, as numbered in procurement.firms."),
    Column("case_id", "VARCHAR", "The case; null if the anchors name none."),
)

SCREEN_NULLS = audit_table(
    "screen_nulls",
    "One row per market, screen and quantile of the null on which the conclusion rests.",
    _SCREEN,
    Column("draw", "INTEGER", "The quantile's number, from 1 to 1,999."),
    Column("auc", "DOUBLE", "The within-stratum AUC that chance stays under in draw / 2,000 of markets."),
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
    "scored_volume_only_auc": "The AUC that bidding often would earn among them, if firms met at random.",
    "within_stratum_auc": "The screen's AUC among firms of equal exposure.",
    "chance_auc": "What chance gives among those firms, on average.",
    "detectable_auc": "0.5 plus the gain in the screen's within-stratum AUC that would be found 4 times in 5.",
    "busiest_auc": "The AUC of the busiest firms for cobidders.",
    "convicted_auc": "The screen's AUC for the convicted firms among all that it scores.",
    "convicted_volume_auc": "The AUC of the busiest firms for the convicted ones.",
    "tender_auc": "The AUC of a screen of tenders for those that a convicted firm entered.",
    "tender_volume_auc": "The AUC of the busiest firms' tenders for those.",
}
_VERDICTS = {
    "conclusion": ("opportunity", "Whether the screen finds the convicted firms' company."),
    "finds_convicted": ("volume", "Whether it finds the convicted firms themselves, winners included."),
    "finds_tenders": ("opportunity", "Whether a screen of tenders finds those of convicted firms."),
    "finds_rigged": ("volume", "Whether a screen of tenders finds those that are marked collusive."),
}


def _in_words(verdict: str, beyond: str) -> str:
    return f"""
        max(
            case
                when status = 'missing_input' then '{"no marks" if verdict == "finds_rigged" else "no anchors"}'
                when status = 'too_few' then 'too little data'
                when value = 1 then 'signal beyond {beyond}'
                else 'no signal beyond {beyond}'
            end
        ) filter (metric = '{verdict}') as {verdict}"""


SIDE_BY_SIDE = View(
    "audits.screens",
    "One row per market and screen: the verdicts and the figures behind them.",
    f"""
    select
        market,
        subject as screen,
        {", ".join(_in_words(verdict, beyond) for verdict, (beyond, _) in _VERDICTS.items())},
        {", ".join(f"max(value) filter (metric = '{name}') as {name}" for name in _FIGURES)},
        max(p_value) filter (metric = 'conclusion') as p_value,
        max(reason) filter (metric = 'conclusion') as reason
    from audits.results
    where variant = 'default' and subject is not null and metric in {(*_VERDICTS, *_FIGURES)}
    group by market, subject
    """,
    like=("audits.results", "audits.screen_ranks"),
    comments=(*((verdict, about) for verdict, (_, about) in _VERDICTS.items()), *_FIGURES.items()),
)

TABLES = (FIRMS, SCREEN_RANKS, ANCHOR_ENTRIES, SCREEN_NULLS, INFLATION_SURFACE)
