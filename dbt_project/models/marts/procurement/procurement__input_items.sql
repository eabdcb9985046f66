with items as (
    select market, input_id, tender, item, {{ item_description() }}
    from {{ ref('stg_procurement__bids') }}
    where set_aside is null
    group by market, input_id, tender, item
)

select *, row_number() over (partition by input_id order by tender, item)::integer as item_no
from items
