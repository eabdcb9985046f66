with names as (
    select market, firm_id, firm, min(firm_name) as firm_name
    from {{ ref('procurement__firm_ids') }}
    group by all
),

records as (
    select firm_id, count(*)::integer as tenders_count, count(*) filter (won)::integer as wins
    from {{ ref('procurement__entries') }}
    group by firm_id
),

-- The fence starts from the median, not from the third quartile as Tukey's does.
fence as (
    select quartiles[2] + 1.5 * (quartiles[3] - quartiles[1]) as threshold
    from (select quantile_cont(tenders_count, [0.25, 0.5, 0.75]) as quartiles from records where wins = 0)
)

select
    names.*,
    tenders_count,
    wins,
    wins = 0 as is_always_loser,
    wins = 0 and tenders_count >= threshold as is_frequent_loser,
    firm_id in (select firm_id from {{ ref('procurement__anchors') }} where firm_id is not null) as is_anchor
from names
inner join records using (firm_id)
cross join fence
