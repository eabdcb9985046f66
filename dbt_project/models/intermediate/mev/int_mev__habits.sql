{{ config(materialized='table') }}

with uses as (
    select day, builder_pubkey, kind, node, sum(links.sightings) as sightings
    from {{ ref('int_mev__links') }} as links
    inner join {{ ref('int_mev__keys') }} using (day, builder_pubkey)
    where kind in ('extra_data', 'coinbase') and not is_impostor
    group by all
),

totals as (
    select *, sum(sightings) over (partition by day, builder_pubkey, kind) as of_kind from uses
),

-- Coinbases show in bids too, and extraData only in blocks won, so a key's size is the larger of the two counts.
sized as (
    select *, max(of_kind) over (partition by day, builder_pubkey) as key_size from totals
)

select day, builder_pubkey, node, sightings, ceil(key_size * sightings / of_kind)::bigint as weight
from sized
where sightings * 10 >= if(kind = 'coinbase', key_size, of_kind)
-- A key's second mark of a kind tells nothing unless another key uses it too.
qualify
    sightings = max(sightings) over (partition by day, builder_pubkey, kind)
    or count(*) over (partition by day, node) > 1
