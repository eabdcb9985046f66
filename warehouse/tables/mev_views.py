"""Views over the published MEV tables."""

from warehouse.table import View

BIDS = View(
    "mev.bids",
    "One row per distinct bid, as it was first sighted.",
    "select * from raw.mev_bids anti join mev.duplicate_bids using (day, input_id, line)",
    like=("raw.mev_bids",),
)

OPERATORS = View(
    "mev.operators",
    "One row per key, with its operator and the evidence for it as known on the latest day.",
    "select * from mev.operator_history where day = (select max(day) from mev.operator_history)",
    like=("mev.operator_history",),
)

CHANGES = View(
    "mev.changes",
    "One row per change from the day before: a new key, keys merged, a pair newly above the floor, a quiet relay.",
    """
    with days as (
        select day from quality.partitions
        where is_visible and day - 1 in (select day from quality.partitions where is_visible)
    ),
    keys as (
        select today.day, today.builder_pubkey, today.operator, yesterday.operator as was
        from mev.operator_history as today
        left join mev.operator_history as yesterday
            on yesterday.day = today.day - 1 and yesterday.builder_pubkey = today.builder_pubkey
    ),
    pairs as (
        select period_end as day, bidder_a || ' + ' || bidder_b as pair, operator_a, operator_b, correlation, floor
        from audits.pair_leads
        where market = 'mev' and period_start < period_end and is_above_floor and is_past_family_threshold
    ),
    relays as (
        select day, relay, delivered_blocks from mev.relay_coverage where delivered_blocks > 0
    ),
    changes as (
        select day, 'new_key' as change, builder_pubkey as subject, 'run by ' || operator as detail
        from keys where was is null
        union all
        select day, 'keys_merged', operator, 'joins ' || array_to_string(list_sort(list_distinct(list(was))), ', ')
        from keys group by day, operator having count(distinct was) > 1
        union all
        select day, 'pair_above_floor', pair,
            printf('%s and %s correlate at %.2f; the floor is %.2f', operator_a, operator_b, correlation, floor)
        from pairs anti join (select day + 1 as day, pair from pairs) using (day, pair)
        union all
        select day + 1, 'relay_quiet', relay, 'it delivered ' || delivered_blocks || ' blocks the day before'
        from relays anti join (select day - 1 as day, relay from relays) using (day, relay)
        where day + 1 in (select day from relays)
    )
    select * from changes where day in (select day from days)
    """,
    like=(),
    comments=(
        ("day", "The day on which it changed. A day that follows a gap has no changes."),
        ("change", "new_key, keys_merged, pair_above_floor (in the trailing window) or relay_quiet."),
        ("subject", "The key, operator, pair or relay."),
        ("detail", "What happened, in words."),
    ),
)

FETCHES = View(
    "quality.fetches",
    "One row per MEV day and source that `update` asked, with the latest outcome.",
    "select * exclude (input_id, line) from raw.mev_fetches",
    like=("raw.mev_fetches",),
)

VIEWS = (BIDS, OPERATORS, CHANGES, FETCHES)
