with ocds_bids as (
    select contest, count(distinct coalesce('joint ' || joint_bid, firm::varchar)) + count(*) filter (firm is null and joint_bid is null) as bids
    from {{ ref('int_procurement__flag_ocds_bids') }}
    where is_listed
    group by contest
),

contests as not materialized (
    select item_id as contest, modality, bids, null as stated_tenderers, lower(modality) in ('limited', 'direct') is not true as is_open
    from {{ ref('procurement__items') }}
    anti join {{ ref('int_procurement__flag_skipped_items') }} using (item_id)
    union all
    select contest, modality, bids, stated_tenderers, lower(modality) in ('open', 'selective')
    from {{ ref('int_procurement__flag_ocds_contests') }}
    left join ocds_bids using (contest)
),

-- Many sources list only the winner under some modalities. Counting their bids would flag every tender.
modalities as (
    select
        modality,
        avg((bids > 1)::integer) >= 0.1 as lists_losers,
        len({{ setting('r018_modalities') }}) > 0 as is_given,
        {{ is_among('modality', 'r018_modalities') }} as is_wanted
    from contests
    group by modality
),

counted as (
    select contest, coalesce(stated_tenderers, if(lists_losers or is_wanted, bids, null)) as tenderers
    from contests
    inner join modalities on contests.modality is not distinct from modalities.modality
    where if(is_given, is_wanted, is_open)
)

select contest, 1 as value, tenderers = 1 as is_raised
from counted
where tenderers > 0
