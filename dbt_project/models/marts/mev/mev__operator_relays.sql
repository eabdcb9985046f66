with uses as (
    select day, operator, relay, count(*) as blocks, count(*) filter (is_sole) as sole_blocks
    from {{ ref('int_mev__relayed_blocks') }}
    inner join {{ ref('int_mev__wins') }} using (day, slot)
    group by all
)

select day, operator, relay, uses.blocks, sole_blocks, totals.blocks as operator_blocks
from uses
inner join {{ ref('mev__operator_shares') }} as totals using (day, operator)
