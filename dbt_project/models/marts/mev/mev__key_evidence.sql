with sightings as (
    select * from {{ ref('int_mev__sightings') }}
),

deliveries as (
    select * from {{ ref('stg_mev__deliveries') }}
),

won as (
    select distinct day, slot, block_hash, deliveries.builder_pubkey, extra_data, coinbase
    from {{ ref('int_mev__chain') }}
    inner join deliveries using (day, slot, block_hash)
    where deliveries.builder_pubkey is not null
),

seen as (
    select day, builder_pubkey, sum(bids) as sightings
    from (select day, builder_pubkey, bids from sightings union all select day, builder_pubkey, 1 from won)
    where builder_pubkey is not null
    group by all
),

-- Empty extraData, and what an execution client writes by default, identify nobody.
extra_data as (
    select day, builder_pubkey, {{ extra_data_token() }} as token
    from won
    where
        token != ''
        and not regexp_matches(token, '^(besu|erigon|geth|nethermind|reth)([ /_-]*v?\d.*)?$|geth.*go1\.\d')
),

proposers as (
    select day, slot, proposer_fee_recipient as address from sightings where address is not null
    union
    select day, slot, proposer_fee_recipient from deliveries where proposer_fee_recipient is not null
),

-- Builders often set the coinbase to the proposer, and one proposer deals with many rivals.
coinbases as (
    select day, builder_pubkey, coinbase as token
    from (
        select day, slot, builder_pubkey, coinbase from won
        union
        select day, slot, builder_pubkey, coinbase from sightings
    ) as used
    semi join proposers using (day, slot)
    anti join (select distinct day, address from proposers) as paid on paid.day = used.day and address = coinbase
    where builder_pubkey is not null and coinbase is not null and not regexp_matches(coinbase, '^0x0+$')
),

submissions as (
    select day, block_hash, builder_pubkey, bool_or(has_won) as has_won
    from (
        select day, block_hash, builder_pubkey, false as has_won from {{ ref('int_mev__shortlisted_bids') }}
        union all
        select day, block_hash, builder_pubkey, true from won
    )
    group by all
),

-- A stray copy of a rival's bid links nothing; relays crediting one winning block to two keys does.
shared_blocks as (
    select a.day, a.builder_pubkey, b.builder_pubkey as token, count(*) as sightings
    from submissions as a
    inner join submissions as b on a.day = b.day and a.block_hash = b.block_hash and a.builder_pubkey > b.builder_pubkey
    inner join seen as of_a on of_a.day = a.day and of_a.builder_pubkey = a.builder_pubkey
    inner join seen as of_b on of_b.day = b.day and of_b.builder_pubkey = b.builder_pubkey
    group by a.day, a.builder_pubkey, b.builder_pubkey
    having
        bool_or(a.has_won and b.has_won)
        or count(*) >= {{ setting('min_shared_blocks') }} * min(least(of_a.sightings, of_b.sightings))
)

select day, builder_pubkey, 'seen' as kind, builder_pubkey as token, sightings from seen
union all
select day, builder_pubkey, 'extra_data', token, count(*) from extra_data group by all
union all
select day, builder_pubkey, 'coinbase', token, count(*) from coinbases group by all
union all
select day, builder_pubkey, 'shared_block', token, sightings from shared_blocks
