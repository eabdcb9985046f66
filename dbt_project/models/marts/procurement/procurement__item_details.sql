-- Few items are in several inputs, so only those pay for being merged.

with items as (
    select * from {{ ref('int_procurement__numbered_items') }}
),

shared as (
    select item_id from items group by item_id having count(*) > 1
),

merged as (
    select * exclude (input_id, item_no) from items anti join shared using (item_id)
    union all by name
    select item_id, tender, item, {{ item_description('bool_or(is_mixed)') }}
    from items
    semi join shared using (item_id)
    group by item_id, tender, item
)

select {{ setting('market') }} as market, * from merged
