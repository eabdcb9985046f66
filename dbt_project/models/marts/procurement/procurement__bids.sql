select market, item_id, firm_id, price, won, input_id, line, bid
from {{ ref('procurement__entries') }}
where price is not null

union all

select market, item_id, null, price, won, input_id, line, bid
from {{ ref('int_procurement__anonymous_bids') }}
where price is not null
