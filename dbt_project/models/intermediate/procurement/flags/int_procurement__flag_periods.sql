{{ config(materialized='table') }}

-- A table gives days, and a deadline lasts until its day's end.
with of_tables as (
    select
        tender,
        item,
        min(opened)::timestamptz as opened_at,
        max(deadline)::timestamptz + interval '23:59:59' as deadline,
        max(submitted) filter (won)::timestamptz as winner_submitted_at
    from {{ source('raw', 'tenders') }} as tenders
    where tenders.deadline is not null
    group by tender, item
),

of_ocds as (
    select contest, max(submitted_at) as winner_submitted_at
    from {{ ref('int_procurement__flag_ocds_bids') }}
    where won and coalesce(status = 'valid', true)
    group by contest
)

select contest, modality, procedure, opened_at, deadline, winner_submitted_at
from {{ ref('int_procurement__flag_contests') }} as contests
inner join of_tables on contests.tender = of_tables.tender and contests.item is not distinct from of_tables.item
where contest >= 0

union all

select contest, modality, procedure, opened_at, deadline, winner_submitted_at
from {{ ref('int_procurement__flag_ocds_contests') }}
left join of_ocds using (contest)
where deadline is not null
