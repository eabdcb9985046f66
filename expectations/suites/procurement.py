"""Gates on a procurement market. A suspicious tender is a result, never a failed check."""

from expectations.gate import RECEIPTS, Gate, Profile, Rule

RAW = Gate(
    "The market has tenders, few rows were rejected, each input has winners, and no score has two values.",
    (
        RECEIPTS,
        Profile(
            "market",
            "select market, (select count(*) from raw.tenders) as rows from run.partitions",
            (
                Rule(
                    "rows",
                    "it has no tenders; bring them with `bidaudit add tenders FILE --market {market}`",
                    low=1,
                ),
            ),
        ),
        Profile(
            "inputs",
            """
            select
                market, input_id,
                count(*) filter (won) as wins,
                count(*) filter (year(date) not between 1900 and 2100) as misdated
            from raw.tenders
            where set_aside is null
            group by all
            """,
            (
                Rule(
                    "wins",
                    "input {input_id} has no winner; add it again with the right `--map won=COLUMN`",
                    low=1,
                ),
                Rule("misdated", "input {input_id} has {misdated} dates outside 1900 to 2100", high=0),
            ),
        ),
        Profile(
            "scores",
            """
            with firms as (
                select
                    market, screen, firm, min(score) != max(score) as differs,
                    string_agg(distinct input_id, ' and ' order by input_id) as inputs
                from raw.scores
                group by all
            )
            select market, screen, count(*) filter (differs) as firms, min(inputs) filter (differs) as inputs
            from firms
            group by all
            """,
            (
                Rule(
                    "firms",
                    'the screen "{screen}" gives {firms} firms several scores, in input {inputs}; '
                    "take back the older with `bidaudit remove ID`, or keep one row per firm",
                    high=0,
                ),
            ),
        ),
    ),
)

PANEL = Gate(
    "Cleaning left entries and lost few, a tender's number means one tender, and each screen scores a firm.",
    (
        Profile(
            "market",
            """
            select
                market,
                (select count(*) from procurement__entries) as entries,
                (
                    select coalesce(100 * weighted_avg((id_kind in ('invalid', 'scientific'))::integer, row_count), 0)
                    from procurement__firm_ids
                    where row_count > 0
                ) as percent_invalid,
                (select coalesce(100 * avg(is_mixed::integer), 0) from procurement__item_details) as percent_mixed,
                (select min(tender) from procurement__item_details where is_mixed) as mixed_tender
            from run.partitions
            """,
            (
                Rule(
                    "percent_invalid",
                    "{percent_invalid:.0f}% of its rows have an id that is no CNPJ or CPF; if the ids are scrambled "
                    "or of another kind, set `cnpj_rules = false` under [procurement.markets.{market}]",
                    high=5,
                ),
                Rule(
                    "entries",
                    "no bid is left after cleaning; check `modalities`, and that awards are given",
                    low=1,
                ),
                Rule(
                    "percent_mixed",
                    "{percent_mixed:.0f}% of its tender-items, as in {mixed_tender}, have several buyers or span more "
                    "than a year, so tenders share numbers; map `tender` to a column that joins buyer, year and number",
                    high=1,
                ),
            ),
        ),
        Profile(
            "screens",
            """
            select market, screen, count(firm_id) as firms
            from (select distinct market, screen from raw.scores)
            left join procurement__scores using (market, screen)
            group by all
            """,
            (
                Rule(
                    "firms",
                    'the screen "{screen}" scores no firm that bid; add it again with the right `--map firm=COLUMN`',
                    low=1,
                ),
            ),
        ),
    ),
    facts="""
    select
        market,
        (select min(date) from procurement__items) as first_day,
        (select max(date) from procurement__items) as last_day,
        (select rows_removed from procurement__funnel where filter = 'repeated') as duplicates,
        concat_ws(
            '; ',
            (
                select format('{} of its {} anchors match no firm (see procurement.unmatched_anchors)', lost, listed)
                from (
                    select count(distinct firm) filter (firm_id is null) as lost, count(distinct firm) as listed
                    from procurement__anchors
                )
                where lost > 0
            ),
            (
                select count(*) || ' ids are valid both as a CPF and as a CNPJ without its zeros, and count as CPFs'
                    || ' (see procurement.firm_ids)'
                from procurement__firm_ids
                where id_kind = 'cnpj_or_cpf'
                having count(*) > 0
            )
        ) as partial
    from run.partitions
    """,
)
