with bids as (
    select standing.*, operator
    from {{ ref('mev__standing_bids') }} as standing
    inner join {{ ref('mev__operator_history') }} using (day, builder_pubkey)
),

winners as (
    select * from bids where is_winner
),

rivals as (
    select
        day,
        slot,
        count(distinct bids.operator) as rivals,
        min(struct_pack(negated_wei := -bids.value_wei, bids.slot_offset_ms, bids.operator)) as best
    from bids
    inner join winners using (day, slot)
    where bids.operator != winners.operator and bids.value_wei > 0
    group by all
),

cancellations as (
    select
        day,
        slot,
        count(cancelled_wei) as cancellations,
        list_sort(list_distinct(list(if(cancelled_wei is null, null, operator)))) as cancelling_operators,
        max(cancelled_wei) as highest_cancelled_wei
    from bids
    group by all
    having count(*) > 1 or count(cancelled_wei) > 0
)

select
    day,
    slot,
    builder_pubkey,
    operator,
    value_wei,
    slot_offset_ms as bid_offset_ms,
    coalesce(rivals, 0) as rivals,
    best.operator as rival_operator,
    -best.negated_wei as rival_value_wei,
    best.slot_offset_ms as rival_offset_ms,
    value_wei - rival_value_wei as margin_wei,
    margin_wei::double / nullif(value_wei, 0)::double as margin_share,
    cancellations,
    cancelling_operators,
    highest_cancelled_wei
from winners
left join rivals using (day, slot)
left join cancellations using (day, slot)
