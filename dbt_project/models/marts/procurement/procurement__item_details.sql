-- Few items are in several inputs, so only those pay for being merged.

with numbered as not materialized (
    select *, item_id in (
        select item_id from {{ ref('int_procurement__numbered_items') }} group by item_id having count(*) > 1
    ) as is_shared
    from {{ ref('int_procurement__numbered_items') }}
),

items as not materialized (
    select * from {{ ref('procurement__input_items') }} inner join numbered using (input_id, item_no)
)

select * exclude (input_id, item_no, is_shared) from items where not is_shared

union all by name

select market, item_id, tender, item, {{ item_description('bool_or(is_mixed)') }}
from items
where is_shared
group by market, item_id, tender, item
