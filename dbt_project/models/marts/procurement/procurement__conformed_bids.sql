with priced as (
    select * from {{ ref('procurement__entries') }} where price is not null
),

-- A firm prices all items of a tender in one go, so they are one observation of how it bids and not many.
rounds as (
    select
        item_id,
        row_number() over (order by date, item_id) as round,
        row_number() over (partition by tender_id order by priced_bids desc, item_id) = 1 as is_independent
    from {{ ref('procurement__items') }}
    inner join (select item_id, count(*) as priced_bids from priced group by item_id) using (item_id)
),

firms as (
    select distinct firm_id, firm from {{ ref('procurement__firm_ids') }}
)

select
    market,
    round,
    firm as bidder,
    price as bid,
    null::double as time,
    row_number() over (
        partition by round order by if({{ setting('lowest_wins') }}, price, -price), won desc, firm_id
    ) = 1 as is_leader,
    is_independent
from priced
inner join rounds using (item_id)
inner join firms using (firm_id)
