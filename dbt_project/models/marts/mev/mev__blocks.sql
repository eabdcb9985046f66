with chain as (
    select * from {{ ref('int_mev__chain') }}
),

-- A bid without a hash is the winning one if it has the winner's key and value.
arrivals as (
    select day, slot, min(bids.slot_offset_ms) as sighted_offset_ms
    from chain
    inner join {{ ref('int_mev__shortlisted_bids') }} as bids using (day, slot)
    where
        is_delivered
        and bids.builder_pubkey is not null
        and coalesce(
            bids.block_hash = chain.block_hash,
            bids.builder_pubkey = chain.builder_pubkey and bids.value_wei = chain.value_wei
        )
    group by all
),

-- A builder that makes the proposer its coinbase keeps none of the block's fees. After the fork, the payment
-- to the proposer may come from the builder's stake, which no coinbase shows.
profits as (
    select
        day,
        slot,
        coalesce(
            max(profit_wei),
            max(if(coinbase = proposer_fee_recipient, 0, coinbase_gain_wei))
                filter (coinbase_gain_wei is not null and proposer_fee_recipient is not null and not is_after_fork)
        ) as builder_profit_wei
    from chain
    inner join {{ source('raw', 'mev_profits') }} as given using (day, slot)
    where is_delivered and coalesce(given.block_hash = chain.block_hash, true)
    group by all
)

select
    chain.* exclude (reported_offset_ms),
    coalesce(sighted_offset_ms, reported_offset_ms) as bid_offset_ms,
    builder_profit_wei
from chain
left join arrivals using (day, slot)
left join profits using (day, slot)
