{{ config(materialized='table') }}

with mentions as materialized (
    select
        *,
        row_number() over () as mention_no,
        if((is_firm, party_id) in (select (is_firm, party_id) from {{ ref('int_procurement__ocds_lasting_ids') }}), party_id, null) as lasting_id
    from {{ ref('int_procurement__ocds_mentions') }}
),

others as (
    select mention_no, is_firm, identifier, name_key, unnest(other_identifiers) as other from mentions
),

-- An additional identifier leads to the main one that it always accompanies.
other_uses as (
    select is_firm, other, {{ only_value('identifier') }} as main, count(distinct name_key) as names, count(*) as uses
    from others
    group by is_firm, other
),

-- Of several, the one that fewest names share is the party's own, and not its parent's.
by_other as (
    select mention_no, arg_min(coalesce(main, other), (names, main is null, -uses, other)) as by_other
    from others
    inner join other_uses using (is_firm, other)
    where identifier is null
    group by mention_no
),

-- A party's id is often an identifier itself, written as the standard recommends: country, register and number.
registered as materialized (
    select
        *,
        coalesce(identifier, by_other, if(regexp_full_match(party_id, '[A-Z]{2}-[A-Z]\w*-.*[1-9].*'), party_id, null)) as registered
    from mentions
    left join by_other using (mention_no)
),

by_id as (
    select is_firm, lasting_id, {{ only_value('registered') }} as by_id from registered group by is_firm, lasting_id
),

identified as materialized (
    select *, coalesce(registered, by_id) as known from registered left join by_id using (is_firm, lasting_id)
),

by_name as (
    select
        is_firm,
        name_key,
        {{ only_value('known') }} as registered_namesake,
        if(count(known) = 0, {{ only_value('lasting_id') }}, null) as listed_namesake,
        min(name) as first_name
    from identified
    group by is_firm, name_key
),

resolved as materialized (
    select
        tender,
        role,
        holder_no,
        name,
        name_key,
        coalesce(known, registered_namesake, lasting_id, listed_namesake, first_name, name, tender || '/' || party_id) as party
    from identified
    left join by_name using (is_firm, name_key)
),

tenderers as (
    select tender, name_key, {{ only_value('party') }} as namesake from resolved where role = 'tenderer' group by tender, name_key
),

-- Some publishers number a firm anew when it wins.
suppliers_who_did_not_bid as (
    select distinct tender, party, name_key, 'supplier' as role
    from resolved
    anti join (select tender, party from resolved where role = 'tenderer') using (tender, party)
    where role = 'supplier'
),

renamed as (
    select * from suppliers_who_did_not_bid inner join tenderers using (tender, name_key)
)

select tender, role, holder_no, coalesce(namesake, party) as party, min(name) as name
from resolved
left join renamed using (tender, role, party, name_key)
where party is not null
group by all
