with bids as not materialized (
    select item_id, firm_id, price, won
    from {{ ref('int_procurement__identified_bids') }}
    inner join {{ ref('int_procurement__numbered_items') }} using (input_id, item_no)
),

-- Inputs may overlap. This costs half of a count(distinct price), and nothing where there are no prices.
distinct_prices as (
    select * from bids where price is null
    union all
    select item_id, firm_id, price, bool_or(won) from bids where price is not null group by all
)

select
    {{ setting('market') }} as market,
    item_id,
    firm_id,
    bool_or(won) as won,
    min(price) as price,
    count(price)::integer as bid_rows
from distinct_prices
group by item_id, firm_id
