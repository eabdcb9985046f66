{{ config(materialized='table') }}

{% set all_bids %}
    list_concat(release.bids.details, flatten([stage.bids for stage in flatten([auction.stages for auction in release.auctions])]))
{% endset %}

with detailed as (
    select
        tender,
        min((position, place)) as first_place,
        any_value(id) as id,
        max(position) as stated_in,
        arg_max(lots, position) as lots,
        {{ ocds_latest('member.date') }} as date,
        lower({{ ocds_latest('member.status') }}) as stated,
        case
            when stated in ('valid', 'qualified', 'active') then 'valid'
            when stated in ('disqualified', 'not-qualified', 'invalid', 'rejected') then 'disqualified'
            when stated in ('withdrawn', 'deleted') then 'withdrawn'
            when stated = 'pending' then 'pending'
        end as status,
        coalesce(stated, '') not in ('invited', 'draft')
            and {{ ocds_latest('member.submissionType') }} is distinct from 'expressionOfInterest' as is_bid,
        {{ ocds_latest_value('member') }},
        {{ ocds_latest_parties('member.tenderers') }}
    from ({{ ocds_versions(all_bids) }})
    group by tender, member_key
),

-- Where a tender details no bids, each of its tenderers stands for one.
tenderers as (
    select
        tender,
        position,
        unnest(coalesce(
            nullif(release.tender.tenderers, []),
            [party for party in release.parties if list_contains(party.roles, 'tenderer')]
        )) as party
    from {{ ref('int_procurement__ocds_releases') }}
    anti join detailed using (tender)
),

bids as (
    select tender, id, stated_in, is_bid, parties, listed_in, first_place, lots, date, status, amount, currency from detailed
    union all
    select tender, id, max(position), true, [arg_max(party, position)], max(position), null, null, null, null, null, null
    from (select *, concat_ws(' ', party.id, party.identifier.id, party.name) as id from tenderers)
    group by tender, id
)

select * exclude (first_place), row_number() over (partition by tender order by first_place, id) as bid_no
from bids
