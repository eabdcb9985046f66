with priced as (
    select * from {{ ref('procurement__entries') }} where price is not null
),

rounds as (
    select item_id, row_number() over (order by date, item_id) as round
    from {{ ref('procurement__items') }}
    semi join priced using (item_id)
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
    ) = 1 as is_leader
from priced
inner join rounds using (item_id)
inner join firms using (firm_id)
