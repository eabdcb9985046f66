{{ config(materialized='table') }}

select
    day,
    builder_pubkey,
    first_seen,
    last_seen,
    sightings,
    if(count(distinct operator) = 1, min(operator), null) as label,
    count(distinct operator) > 1 as has_two_labels,
    count(operator) = 0 and coalesce(bool_or(labels.is_impostor), false) as is_impostor
from {{ ref('int_mev__links') }}
left join {{ ref('stg_mev__labels') }} as labels
    on builder_pubkey = bidder and day >= coalesce(valid_from, day) and day <= coalesce(valid_to, day)
where kind = 'seen'
group by all
