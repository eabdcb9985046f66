{{ config(materialized='table') }}

select
    built.day,
    builder_pubkey,
    kind,
    token,
    -- Another key is its own node. Anyone can write any extraData, so marks are set apart from keys.
    case kind
        when 'extra_data' then 'extra_data:' || lower(names.name)
        when 'coinbase' then 'coinbase:' || token
        else token
    end as node,
    min(evidence.day) as first_seen,
    max(evidence.day) as last_seen,
    sum(sightings) as sightings,
    arg_min(sightings, evidence.day) as first_sightings
from {{ source('run', 'partitions') }} as built
inner join {{ ref('mev__key_evidence') }} as evidence on evidence.day <= built.day
left join {{ ref('int_mev__names') }} as names using (token)
group by all
