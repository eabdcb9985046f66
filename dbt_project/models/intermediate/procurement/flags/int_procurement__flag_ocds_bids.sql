{{ config(materialized='table') }}

select
    contest,
    firms.firm,
    if(count(*) over (partition by contest, bid) > 1, bid, null) as joint_bid,
    won,
    price,
    status,
    submitted_at,
    bid is not null as is_listed
from {{ ref('procurement__ocds_bids') }} as bids
inner join {{ ref('int_procurement__flag_ocds_contests') }} as contests
    on bids.tender = contests.tender and bids.item is not distinct from contests.item
left join {{ ref('int_procurement__flag_firms') }} as firms on bids.firm = firms.written
where set_aside is distinct from 'not_a_bid'
