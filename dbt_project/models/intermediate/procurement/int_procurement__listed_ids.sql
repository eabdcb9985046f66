{{ config(materialized='table') }}

{% set listed %}
    (
        select firm as written from {{ source('raw', 'anchors') }}
        union all
        select firm from {{ source('raw', 'scores') }}
    )
{% endset %}

{% set as_the_tenders_are %}
    not exists (from {{ ref('procurement__firm_ids') }} where id_kind = 'as_written')
{% endset %}

with listed as (
    {{ cleaned_ids(listed, as_the_tenders_are, "select firm from " ~ ref('procurement__firm_ids')) }}
),

-- A firm answers to its own id and its merged spellings, an establishment also to its raiz, and an id that may be a
-- CNPJ also to that.
names as (
    select distinct firm_id, firm, unnest([firm, case
        when id_kind in ('cnpj', 'restored_cnpj') then left(firm, 8)
        when id_kind = 'cnpj_or_cpf' and not starts_with(firm, '0') then lpad(firm, 14, '0')
        when id_kind in ('as_written', 'foreign') then written
        else firm
    end]) as name
    from {{ ref('procurement__firm_ids') }}
    where firm_id is not null
)

select written, id_kind, firm_id, coalesce(names.firm, listed.firm, written) as firm
from listed
left join names on listed.firm = names.name
