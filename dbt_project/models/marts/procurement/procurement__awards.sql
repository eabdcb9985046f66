-- An item's winners share its one award equally, and the members of a joint bid share its price.
with wins as (
    select
        market,
        firm_id,
        1 / count(*) over (partition by item_id) as award,
        stated_price / if(bid is null, 1, count(*) over (partition by item_id, bid)) as value
    from {{ ref('procurement__entries') }}
    where won
),

firms as (
    select distinct firm_id, firm from {{ ref('procurement__firm_ids') }}
)

select
    market,
    firm as bidder,
    sum(award order by award) as awards,
    coalesce(sum(award order by award) filter (value is not null), 0) as priced_awards,
    coalesce(sum(value order by value), 0) as awarded_value
from wins
inner join firms using (firm_id)
group by market, firm
