{{ config(materialized='table') }}

with awards as (
    select *, unnest(coalesce(suppliers, [null])) as supplier
    from {{ ref('int_procurement__ocds_lot_awards') }}
    where state = 'made'
),

-- The supplier decides whose bid won. Related bids decide only where the award or the bid names nobody.
candidates as (
    select
        awards.tender,
        awards.item,
        award_no,
        supplier,
        bid_no,
        if(supplier is null or firms is null, [bid_no::varchar], firms) as bidder,
        rank() over (
            partition by awards.tender, awards.item, award_no, supplier
            order by
                firms is null,
                coalesce(status in ('withdrawn', 'disqualified'), false),
                list_contains(bid_ids, id) is not true,
                list_has_all(suppliers, firms) is not true,
                len(list_intersect(suppliers, firms)) desc,
                (bids.price = awards.amount) is not true
        ) as preference
    from awards
    inner join {{ ref('int_procurement__ocds_lot_bids') }} as bids
        on awards.tender = bids.tender and awards.item is not distinct from bids.item
    where is_bid and coalesce(list_contains(firms, supplier), list_contains(bid_ids, id))
),

-- If the bids of different bidders fit equally well, nobody can tell which of them won.
chosen as (
    select * from candidates
    where preference = 1
    window same as (partition by tender, item, award_no, supplier)
    qualify min(bidder) over same = max(bidder) over same
)

select awards.tender, awards.item, awards.supplier, bid_no, max(awards.listed_in) as listed_in
from awards
left join chosen
    on (awards.tender, awards.award_no) = (chosen.tender, chosen.award_no)
    and awards.item is not distinct from chosen.item
    and awards.supplier is not distinct from chosen.supplier
group by all
