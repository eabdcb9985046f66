{% set under_cnpj_rules %}
    coalesce(
        {{ setting('cnpj_rules') }}::boolean,
        (select bool_or(is_brazilian) from {{ ref('procurement__input_firms') }})
        or avg((brazilian_kind in ('cnpj', 'restored_cnpj'))::integer) over () > 0.5
    )
{% endset %}

with sightings as (
    select
        market,
        written,
        coalesce(sum(row_count) filter (set_aside is null), 0)::bigint as row_count,
        min(firm_name) as firm_name,
        bool_or(is_marked) as is_marked
    from {{ ref('procurement__input_firms') }}
    where written is not null
    group by all
),

spellings as (
    {{ usual_spellings('select market, written as name, row_count from sightings') }}
),

-- A merged spelling that no tender has is listed too, since anchors and scores may go by it.
spelled as (
    select
        market,
        written,
        coalesce(row_count, 0) as row_count,
        firm_name,
        coalesce(is_marked, false) as is_marked,
        coalesce(usual, written) as usual
    from sightings
    full join (select market, name as written, usual from spellings) using (market, written)
),

ids as (
    select spelled.* exclude (usual), id_kind, firm
    from spelled
    inner join ({{ cleaned_ids('(select usual as written from spelled)', under_cnpj_rules) }}) as cleaned
        on usual = cleaned.written
),

numbered as (
    select firm, (row_number() over (order by firm) - 1)::integer as firm_id
    from (select distinct firm from ids where firm is not null and row_count > 0)
)

select * from ids left join numbered using (firm)
