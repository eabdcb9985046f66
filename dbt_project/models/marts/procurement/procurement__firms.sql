with names as (
    select market, firm_id, firm, min(firm_name) as firm_name
    from {{ ref('procurement__firm_ids') }}
    group by all
),

-- Nobody loses a tender-item without an award, which may be open, cancelled or recorded in part.
entries as (
    select firm_id, won, item_id in (select item_id from {{ ref('procurement__entries') }} where won) as is_awarded
    from {{ ref('procurement__entries') }}
),

records as (
    select
        firm_id,
        count(*)::integer as tenders_count,
        count(*) filter (won)::integer as wins,
        count(*) filter (is_awarded and not won)::integer as losses,
        wins = 0 and losses > 0 as is_always_loser
    from entries
    group by firm_id
),

-- The fence starts from the median, not from the third quartile as Tukey's does.
fence as (
    select quartiles[2] + 1.5 * (quartiles[3] - quartiles[1]) as threshold
    from (select quantile_cont(losses, [0.25, 0.5, 0.75]) as quartiles from records where is_always_loser)
)

select
    names.*,
    tenders_count,
    wins,
    losses,
    is_always_loser,
    is_always_loser and losses >= threshold as is_frequent_loser,
    firm_id in (select firm_id from {{ ref('procurement__anchors') }} where firm_id is not null) as is_anchor
from names
inner join records using (firm_id)
cross join fence
