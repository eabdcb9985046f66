select bids.market, bids.input_id, item_no, firm as written, price, bool_or(won) as won
from {{ ref('stg_procurement__bids') }} as bids
inner join {{ ref('procurement__input_items') }} as items
    on bids.input_id = items.input_id and bids.tender = items.tender and bids.item is not distinct from items.item
where set_aside is null
group by all
