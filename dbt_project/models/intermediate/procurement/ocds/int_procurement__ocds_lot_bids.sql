{{ config(materialized='table') }}

with tenderers as (
    select tender, holder_no as bid_no, list(party order by party) as firms
    from {{ ref('int_procurement__ocds_parties') }}
    where role = 'tenderer'
    group by all
),

bids as (
    select * exclude (parties, listed_in) from {{ ref('int_procurement__ocds_bids') }} left join tenderers using (tender, bid_no)
),

whole_tenders as (
    select tender from bids where is_bid and lots is null
    union
    select tender from {{ ref('int_procurement__ocds_award_lots') }} where state = 'made' and lots is null
),

-- A price for several lots is the price of none, and prices for different lots cannot be compared.
placed as (
    select
        * replace (case when if(is_whole, min(lots) over tenders = max(lots) over tenders, len(lots) = 1) is not false then amount end as amount),
        unnest(if(is_whole or lots is null, [null], lots)) as item
    from (select *, tender in (from whole_tenders) as is_whole from bids)
    window tenders as (partition by tender)
)

select
    * exclude (lots, amount),
    case when (min(priced_in) over contests = max(priced_in) over contests) is not false then amount end as price
from (select *, if(is_bid and amount is not null, currency, null) as priced_in from placed)
window contests as (partition by tender, item)
