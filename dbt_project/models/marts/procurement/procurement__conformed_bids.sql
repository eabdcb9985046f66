with priced as (
    select * from {{ ref('procurement__entries') }} where price is not null
),

prices as (
    select item_id, count(*) as priced_bids, min(price) as lowest, max(price) as highest
    from priced
    group by item_id
),

-- A firm prices all items of a tender in one go, so they are one observation of how it bids and not many.
-- Ties go by price before they go by id, so that the spelling of ids decides nothing.
rounds as (
    select
        item_id,
        row_number() over (order by date, lowest, highest, item_id) as round,
        row_number() over (
            partition by tender_id order by priced_bids desc, lowest desc, highest desc, item_id
        ) = 1 as is_independent,
        date - date '1970-01-01' as order_key,
        reference_price,
        item_group_id,
        item_code_id,
        buyer_id
    from {{ ref('procurement__items') }}
    inner join prices using (item_id)
),

firms as (
    select distinct firm_id, firm from {{ ref('procurement__firm_ids') }}
)

select
    market,
    round,
    order_key,
    firm as bidder,
    price as bid,
    null::double as time,
    row_number() over (
        partition by round order by if({{ setting('lowest_wins') }}, price, -price), won desc, firm_id
    ) = 1 as is_leader,
    won,
    is_independent,
    reference_price,
    item_group_id,
    item_code_id,
    buyer_id,
    covariates
from priced
inner join rounds using (item_id)
inner join firms using (firm_id)
