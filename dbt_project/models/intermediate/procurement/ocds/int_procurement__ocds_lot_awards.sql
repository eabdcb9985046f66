{{ config(materialized='table') }}

with by_lot as (
    select tender, bool_or(not is_whole) as has_lots from {{ ref('int_procurement__ocds_lot_bids') }} group by tender
),

-- A tender without bids has lots if all its awards name some.
awards as (
    select *, coalesce(has_lots, bool_and(lots is not null) filter (state = 'made') over (partition by tender), false) as is_by_lot
    from {{ ref('int_procurement__ocds_award_lots') }}
    left join by_lot using (tender)
    where state != 'void'
),

placed as (
    select * exclude (lots, has_lots, is_by_lot), unnest(if(is_by_lot and lots is not null, lots, [null])) as item from awards
),

called_off as (
    select tender, item from {{ ref('int_procurement__ocds_lots') }} where status in ('cancelled', 'unsuccessful', 'withdrawn')
)

select *
from placed
anti join called_off using (tender, item)
anti join (select tender from {{ ref('int_procurement__ocds_tenders') }} where status in ('cancelled', 'unsuccessful', 'withdrawn')) using (tender)
