{{ config(materialized='table') }}

select
    built.day,
    builder_pubkey,
    kind,
    token,
    -- Another key is its own node. Anyone can write any extraData, so other tokens are set apart from keys.
    if(kind in ('seen', 'shared_block'), token, kind || ':' || token) as node,
    min(evidence.day) as first_seen,
    max(evidence.day) as last_seen,
    sum(sightings) as sightings
from {{ source('run', 'partitions') }} as built
inner join {{ ref('mev__key_evidence') }} as evidence on evidence.day <= built.day
group by all
