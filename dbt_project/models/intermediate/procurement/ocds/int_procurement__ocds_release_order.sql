{{ config(materialized='table') }}

with releases as (
    select
        ocid,
        input_id,
        line,
        release.id,
        {{ ocds_text('release.tender.id') }} as tender_id,
        -- The parts of a flattened release share its id, and only one of them has its date.
        coalesce(
            try_cast(release.date as timestamptz),
            max(try_cast(release.date as timestamptz)) over (partition by ocid, release.id)
        ) as released_at,
        case when len(release.awards) > 0 and len(coalesce(release.bids.details, [])) + len(coalesce(release.tender.tenderers, [])) > 0
            then hash([(bid.tenderers, bid.value) for bid in release.bids.details], release.tender.tenderers)
        end as contest
    from {{ ref('stg_procurement__ocds_releases') }}
),

-- Releases that each hold a whole contest, bids and award, with different bids, are not versions of one tender if
-- they name different tenders, or if they stand in one file under one id and date.
named_apart as (
    select ocid from releases where contest is not null group by ocid
    having count(distinct contest) > 1 and count(distinct tender_id) > 1
),

twins as (
    select input_id, line, dense_rank() over (same order by contest) as twin
    from releases
    where contest is not null and id is not null and released_at is not null
    window same as (partition by ocid, tender_id, input_id, id, released_at)
)

select
    input_id,
    line,
    concat_ws('/', ocid, if(ocid in (from named_apart), tender_id, null), nullif(twin, 1)) as tender,
    row_number() over (order by ocid, released_at nulls first, first_id, input_id, line) as position
from (
    -- Releases of one date keep their file's order, and files follow the order of their release ids.
    select *, min((length(id), id)) over (partition by ocid, released_at, input_id) as first_id from releases
)
left join twins using (input_id, line)
