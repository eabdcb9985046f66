{{ config(materialized='table') }}

with reports as (
    select day, slot, unnest(relays) as spelling from {{ ref('mev__blocks') }}
),

-- Sources name a relay by its host, its brand or a nickname. Counted apart, they would pass for rivals.
known (relay, pattern) as (
    values
        ('aestus', 'aestus'),
        ('agnostic', 'agnostic'),
        ('blocknative', 'blocknative'),
        ('bloxroute_ethical', 'bloxroute.*ethical'),
        ('bloxroute_max_profit', 'bloxroute.*max.?profit'),
        ('bloxroute_regulated', 'bloxroute.*regulated'),
        ('eden', '\beden'),
        ('ethgas', 'ethgas'),
        ('flashbots', 'flashbots'),
        ('manifold', 'manifold|securerpc'),
        ('titan', 'titan'),
        ('ultrasound', 'ultra.?sound'),
        ('wenmerge', 'wenmerge')
),

names as (
    select spelling, coalesce(min(relay), lower(spelling)) as relay
    from (select distinct spelling from reports)
    left join known on regexp_matches(spelling, pattern, 'i')
    group by spelling
)

select day, slot, relay, count(*) over (partition by day, slot) = 1 as is_sole
from (select distinct day, slot, relay from reports inner join names using (spelling))
