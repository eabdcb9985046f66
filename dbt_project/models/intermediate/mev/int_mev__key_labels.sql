select
    day,
    builder_pubkey,
    if(count(distinct operator) = 1, min(operator), null) as label,
    count(distinct operator) > 1 as has_two_labels
from {{ ref('int_mev__links') }}
inner join {{ ref('stg_mev__labels') }}
    on builder_pubkey = bidder and day >= coalesce(valid_from, day) and day <= coalesce(valid_to, day)
where kind = 'seen'
group by all
