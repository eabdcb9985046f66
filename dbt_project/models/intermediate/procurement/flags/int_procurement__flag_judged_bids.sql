-- A market that gives no status at all says nothing about disqualifications.
select bids.*, coalesce(status = 'disqualified', false) as is_disqualified
from {{ ref('int_procurement__flag_bids') }} as bids
cross join (select true from {{ ref('int_procurement__flag_bids') }} where status is not null limit 1)
