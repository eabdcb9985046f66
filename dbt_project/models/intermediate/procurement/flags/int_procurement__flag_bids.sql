with of_tables as (
    select item_id, firm_id, bid, won, stated_price, status from {{ ref('procurement__entries') }}
    union all
    select item_id, null, null, won, price, null from {{ ref('procurement__bids') }} where firm_id is null
),

bids (contest, firm, joint_bid, won, price, status, is_listed) as (
    select *, true from of_tables anti join {{ ref('int_procurement__flag_skipped_items') }} using (item_id)
    union all
    select contest, firm, joint_bid, won, price, status, is_listed from {{ ref('int_procurement__flag_ocds_bids') }}
)

select *, is_listed and coalesce(status = 'valid', true) as is_valid, is_listed and status is distinct from 'withdrawn' as is_submitted
from bids
