with offers as not materialized (
    select
        * exclude (item_no, input_id, file_id),
        file_id as input_id,
        coalesce(status in ('disqualified', 'withdrawn'), false) as is_void
    from {{ ref('int_procurement__identified_bids') }}
    inner join {{ ref('int_procurement__numbered_items') }} using (input_id, item_no)
),

-- Few firms have several rows on one item, so only those pay for being merged.
repeated as (
    select item_id, firm_id from offers group by all having count(*) > 1
),

chosen as not materialized (
    select *, (price is not null)::integer as bid_rows from offers anti join repeated using (item_id, firm_id)

    union all by name

    select
        * replace (bool_or(won) over own_rows as won),
        (count(distinct price) over own_rows)::integer as bid_rows
    from offers
    semi join repeated using (item_id, firm_id)
    window own_rows as (partition by item_id, firm_id)
    qualify row_number() over (
        own_rows
        order by
            is_void,
            case when bid is null then 1 when offers.won then 0 else 2 end,
            price,
            rank,
            input_id,
            line
    ) = 1
),

-- A consortium's price counts once, so only the first of its members carries it.
consortia as (
    select item_id, bid, min(firm_id) as first_member, min(price) as joint_price
    from chosen
    where bid is not null
    group by all
    having count(*) > 1
)

select
    {{ setting('market') }} as market,
    chosen.item_id,
    firm_id,
    won,
    case when not is_void and firm_id = coalesce(first_member, firm_id) then coalesce(joint_price, price) end as price,
    bid_rows,
    coalesce(joint_price, price) as stated_price,
    consortia.bid,
    status,
    rank,
    covariates,
    input_id,
    line
from chosen
left join consortia on chosen.item_id = consortia.item_id and chosen.bid = consortia.bid
