{{ config(materialized='table') }}

with awards as (
    select
        tender,
        row_number() over (partition by tender order by min((position, place))) as award_no,
        any_value(id) as id,
        arg_max(lots, position) as lots,
        {{ ocds_latest('member.date') }} as date,
        {{ ocds_latest_status('member') }} as status,
        arg_max({{ ocds_ids('list_append(member.relatedBids, member.relatedBid)') }}, position) as bid_ids,
        arg_max(nullif(member.items, []), position) as items,
        {{ ocds_latest_value('member') }},
        {{ ocds_latest_parties('member.suppliers') }}
    from ({{ ocds_versions('release.awards') }})
    group by tender, member_key
),

-- An award that names neither a supplier nor a bid is for the parties in that role, if it is its tender's only one.
in_role as (
    select tender, 1 as award_no, {{ ocds_latest_parties('suppliers') }}
    from (
        select tender, position, [party for party in release.parties if list_contains(party.roles, 'supplier')] as suppliers
        from {{ ref('int_procurement__ocds_releases') }}
        semi join (select tender from awards group by tender having count(*) = 1 and count(listed_in) + count(bid_ids) = 0) using (tender)
    )
    group by tender
),

contracts as (
    select
        tender,
        contract.awardID as id,
        lower(arg_max(contract.status, position)) in ('active', 'terminated', 'complete') as is_signed,
        {{ ocds_ids('flatten(list(contract.relatedBids))') }} as contracted_bid_ids
    from (select tender, position, unnest(release.contracts) as contract from {{ ref('int_procurement__ocds_releases') }})
    group by all
)

select
    tender,
    award_no,
    coalesce(lots, {{ ocds_ids('flatten([' ~ ocds_lots('item') ~ ' for item in items])') }}) as lots,
    date,
    case
        when status in ('cancelled', 'unsuccessful') then 'void'
        -- Some publishers never give a status, and others never move it on.
        when status in ('active', 'complete') or status is null or is_signed then 'made'
        else 'pending'
    end as state,
    -- In eForms, an award relates to every bid that was received, and its contract to those that won.
    coalesce(contracted_bid_ids, bid_ids) as bid_ids,
    {{ ocds_ids('[item.classification.id for item in items]') }} as item_codes,
    amount,
    coalesce(awards.parties, in_role.parties) as parties,
    coalesce(awards.listed_in, in_role.listed_in) as listed_in
from awards
left join in_role using (tender, award_no)
left join contracts using (tender, id)
