-- The standard lets a party's id mean someone else in every process. Counters and other ids are judged apart,
-- and each kind as a whole, since a publisher assigns them all in the same way.

{% set counter = '(?i)(?:(?:org|tpo|tpa|party|tenderer|bidder|supplier|buyer)[-_ ]?)?([0-9]{1,4})' %}

with sightings as materialized (
    select
        is_firm,
        regexp_full_match(party_id, '{{ counter }}') as is_counter,
        tender,
        party_id,
        coalesce(min(name_key), min(identifier), min(other_identifiers[1])) as known_as
    from {{ ref('int_procurement__ocds_mentions') }}
    where party_id is not null
    group by all
),

-- For each id that recurs, how steadily it stands for one name. Then the same for each name and its ids.
{% for key in ['party_id', 'known_as'] %}
steadiness_of_{{ key }} as (
    select is_firm, is_counter, (max(times) - 1) / (sum(times) - 1) as steadiness
    from (select is_firm, is_counter, party_id, known_as, count(*) as times from sightings where known_as is not null group by all)
    group by is_firm, is_counter, {{ key }}
    having sum(times) > 1
),
{% endfor %}

-- A counter restarts in a tender if it gets no further than the number of its parties.
restarts as (
    select tender, max(regexp_extract(party_id, '^{{ counter }}$', 1)::integer) <= count(distinct party_id) + 2 as restarts
    from sightings
    where is_counter
    group by tender
),

local_kinds as (
    select is_firm, is_counter from steadiness_of_party_id group by all having avg(steadiness) < 0.5
    union
    select is_firm, is_counter from steadiness_of_known_as group by all having avg(steadiness) < 0.5
    union
    select is_firm, is_counter
    from sightings
    inner join restarts using (tender)
    where is_counter
    group by all
    having count(distinct (tender, party_id)) > count(distinct party_id) and avg(restarts::integer) > 0.9
)

select distinct is_firm, party_id
from sightings
where coalesce(
    {{ setting('ocds_party_ids') }} = 'lasting',
    (is_firm, is_counter) not in (select (is_firm, is_counter) from local_kinds)
        and not {{ ocds_is_eforms_id('party_id') }}
)
