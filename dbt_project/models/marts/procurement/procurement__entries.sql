select
    {{ setting('market') }} as market,
    item_id,
    firm_id,
    bool_or(won) as won,
    min(price) as price,
    count(distinct price) filter (price is not null)::integer as bid_rows
from {{ ref('int_procurement__identified_bids') }}
inner join {{ ref('int_procurement__numbered_items') }} using (input_id, item_no)
group by item_id, firm_id
