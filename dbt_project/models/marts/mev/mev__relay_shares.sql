select
    day,
    relay,
    count(*) as blocks,
    count(*) / sum(count(*)) over (partition by day) as share,
    count(*) filter (is_sole) as sole_blocks
from {{ ref('int_mev__relayed_blocks') }}
group by day, relay
