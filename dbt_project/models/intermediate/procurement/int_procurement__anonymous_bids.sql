select
    market,
    item_id,
    case when coalesce(status not in ('disqualified', 'withdrawn'), true) then price end as price,
    won,
    bid,
    file_id as input_id,
    line
from {{ ref('procurement__input_bids') }}
inner join {{ ref('int_procurement__numbered_items') }} using (input_id, item_no)
where written is null
