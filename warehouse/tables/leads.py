"""Leads, the scores behind them, and each market's verdict."""

from warehouse.table import MARKET, Column, Table, View, audit_table

_LEAD = Column("lead_id", "VARCHAR", "The lead. It stays the same while its firms, or its segment, do.")
_P_VALUE = Column(
    "p_value",
    "DOUBLE",
    "For a strong trace, allows for every trace, group, period and segment searched in the market. "
    "For a resemblance it allows for that trace's own search, or is null.",
)
_INNOCENT = Column(
    "innocent_explanations", "VARCHAR[]", "What else would leave this trace. Rule these out first."
)
_FIRM = Column("firm", "VARCHAR", "The firm's cleaned id, or the bidder.")
_ITEM = (
    Column("tender", "VARCHAR", "The tender's identifier, or the round."),
    Column("item", "VARCHAR", "The item or lot; null where the tender is one whole."),
)

LEADS = Table(
    "audits.leads",
    "One row per lead: a group of firms or a segment of the market to look into. A lead is no proof of conduct.",
    (
        MARKET,
        _LEAD,
        Column("rank", "INTEGER", "Its place in the market's list, from 1."),
        Column("strength", "VARCHAR", "strong (competition does not leave this trace) or worth_a_look."),
        Column("trace", "VARCHAR", "The trace that it rests on; audits.lead_evidence has all of them."),
        Column("subject", "VARCHAR", "Its firms, or its segment, in words."),
        Column("period_start", "DATE", "Day of its first tender; null for undated data."),
        Column("period_end", "DATE", "Day of its last tender."),
        _P_VALUE,
        Column("sentence", "VARCHAR", "What was seen, in plain words."),
        Column("firms", "INTEGER", "Firms that it names, each on its own evidence."),
        Column("convicted_firms", "INTEGER", "Those of them that are anchors."),
        Column("tenders", "INTEGER", "Tenders that it concerns."),
        Column("value", "DOUBLE", "Sum of their winning prices; null without prices or in mixed currencies."),
        Column(
            "price_difference",
            "DOUBLE",
            "How much higher its winning bids are than those of other tenders, each against its reference price; "
            "0.1 is 10%. It is a difference and not damages.",
        ),
        Column("price_difference_low", "DOUBLE", "Lower end of its 95% interval."),
        Column("price_difference_high", "DOUBLE", "Upper end of its 95% interval."),
        _INNOCENT,
    ),
)

EVIDENCE = audit_table(
    "lead_evidence",
    "One row per lead and trace or red flag that points at it.",
    _LEAD,
    Column("position", "INTEGER", "Its place in the lead's evidence, from 1."),
    Column("trace", "VARCHAR", "The trace, or the code of a red flag."),
    Column("is_strong", "BOOLEAN", "It would make the lead strong by itself."),
    _P_VALUE,
    Column("sentence", "VARCHAR", "What was seen, in plain words."),
    _INNOCENT,
)

FIRMS = audit_table(
    "lead_firms",
    "One row per lead and firm that it names.",
    _LEAD,
    _FIRM,
    Column("firm_name", "VARCHAR", "The firm's name, if the source gives one."),
    Column("is_convicted", "BOOLEAN", "The firm is an anchor. The search does not know this."),
    Column("items", "INTEGER", "The lead's tender-items that the firm entered."),
    Column("wins", "INTEGER", "Those that it won."),
)

TENDERS = audit_table(
    "lead_tenders",
    "One row per lead and tender-item that it concerns.",
    _LEAD,
    *_ITEM,
    Column("position", "INTEGER", "From 1, with those that show the trace best first."),
)

TENDER_SCORES = audit_table(
    "tender_scores",
    "One row per tender-item of a market with prices.",
    *_ITEM,
    Column(
        "score",
        "DOUBLE",
        "Higher is more like a rigged tender. It ranks a market's tenders and is no probability.",
    ),
)

FIRM_SCORES = audit_table(
    "firm_scores",
    "One row per firm that bid against a priced rival.",
    _FIRM,
    Column("tight_bids", "DOUBLE", "Mean normal score of low spread in its tenders. Higher is tighter."),
    Column("tenders", "INTEGER", "The tenders that the mean is over."),
)

VERDICTS = View(
    "audits.verdicts",
    "One row per market: whether it holds a lead, and how much of it could be searched.",
    """
    with searched as (
        select
            market,
            max(subject) filter (metric = 'verdict') as verdict,
            max(reason) filter (metric = 'verdict') as reason,
            max(value) filter (metric = 'searched_share' and variant = 'default') as tenders_tested_share,
            max(value) filter (metric = 'searched_share' and variant = 'firms') as firms_tested_share
        from audits.results
        where market != 'mev' and metric in ('verdict', 'searched_share')
        group by market
    ),

    markets as (
        select market, domain, max(reason) as held_back_for from quality.partitions group by all
    )

    select
        market,
        coalesce(verdict, 'could_not_check') as verdict,
        case
            when reason is not null then reason
            when domain = 'mev' then
                'Builders see and top each other''s bids, so the traces of sealed tenders do not apply. '
                || 'The audits say who wins and who bids alike, which neither shows a cartel nor rules one out.'
            when domain = 'llm' then
                'An experiment is not searched for a cartel. '
                || 'Its audits say whether deployments bid alike, which needs no agreement.'
            else 'The search for leads has not run' || coalesce(': ' || rtrim(held_back_for, '.'), '') || '.'
        end as reason,
        tenders_tested_share,
        firms_tested_share
    from markets
    left join searched using (market)
    """,
    like=("audits.leads",),
    comments=(
        ("verdict", "look_here (a lead is strong), weak_signs, nothing_found or could_not_check."),
        ("reason", "What the verdict rests on, and what no trace can see."),
        ("tenders_tested_share", "Share of the tenders in which a strong trace could show."),
        ("firms_tested_share", "Share of the firms that bid in enough of those to be tested."),
    ),
)

TABLES = (LEADS, EVIDENCE, FIRMS, TENDERS, TENDER_SCORES, FIRM_SCORES)
