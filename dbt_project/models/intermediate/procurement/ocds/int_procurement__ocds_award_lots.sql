{{ config(materialized='table') }}

with suppliers as (
    select tender, holder_no as award_no, party from {{ ref('int_procurement__ocds_parties') }} where role = 'supplier'
),

awards as (
    select * exclude (parties)
    from {{ ref('int_procurement__ocds_awards') }}
    left join (select tender, award_no, list(party order by party) as suppliers from suppliers group by all) using (tender, award_no)
),

bids_in_lots as (
    select tender, id, lots, party
    from {{ ref('int_procurement__ocds_bids') }}
    left join (select tender, holder_no as bid_no, party from {{ ref('int_procurement__ocds_parties') }} where role = 'tenderer') using (tender, bid_no)
    where is_bid and lots is not null
),

-- An award that names no lot is for those of its related bids, or else for the only one that its suppliers bid on.
implied as (
    select
        tender,
        award_no,
        {{ ocds_ids('flatten(list(bids.lots) filter (list_contains(bid_ids, id)))') }} as of_bids,
        {{ ocds_ids('flatten(list(bids.lots))') }} as of_suppliers
    from awards
    inner join bids_in_lots as bids using (tender)
    where awards.lots is null and coalesce(list_contains(suppliers, party), list_contains(bid_ids, id))
    group by all
)

select awards.* replace (coalesce(lots, of_bids, if(len(of_suppliers) = 1, of_suppliers, null)) as lots)
from awards
left join implied using (tender, award_no)
