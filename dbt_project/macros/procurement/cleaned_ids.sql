{#
    Each distinct id in the `written` column of `ids`, with its `id_kind` and the `firm` it stands for, which
    is null if it identifies nobody. `under_cnpj_rules` is an SQL condition, and may use `brazilian_kind`.
    `other_cnpjs` is a query for the CNPJs that the market has besides.
#}
{% macro cleaned_ids(ids, under_cnpj_rules, other_cnpjs=none) %}

with stripped as (
    select
        written,
        regexp_replace(regexp_replace(written, '^(BR-CNPJ-|BR-CPF-|'')', ''), '[./\s-]', '', 'g') as bare
    from (select distinct written from {{ ids }})
),

padded as (
    select
        *,
        case when length(bare) <= 14 then lpad(bare, 14, '0') end as as_cnpj,
        case when length(bare) <= 11 then lpad(bare, 11, '0') end as as_cpf
    from stripped
),

-- A spreadsheet drops zeros only from what it takes for a number, so punctuation tells the two apart.
tested as (
    select
        *,
        (length(bare) = 14 or regexp_full_match(written, '[0-9]+')) and {{ is_cnpj('as_cnpj') }} as is_cnpj,
        (length(bare) = 11 or regexp_full_match(written, '[0-9]+')) and {{ is_cpf('as_cpf') }} as is_cpf
    from padded
),

full_cnpjs as (
    select bare from tested where length(bare) = 14
    {%- if other_cnpjs %} union all {{ other_cnpjs }}{% endif %}
),

read_as_brazilian as (
    select
        *,
        case
            when regexp_full_match(written, '0*-[0-9]{1,2}') then 'sentinel'
            when regexp_full_match(bare, '0*|{% for digit in range(1, 10) %}{{ "|" if not loop.first }}{{ digit }}{11,14}{% endfor %}') then 'sentinel'
            when contains(written, '*') then 'masked'
            when starts_with(written, 'ESTRANG') then 'foreign'
            when length(bare) = 14 and is_cnpj then 'cnpj'
            when regexp_full_match(written, '[0-9]{8}|[0-9A-Z]{2}\.[0-9A-Z]{3}\.[0-9A-Z]{3}') then 'raiz'
            -- An id that is valid as both is a CNPJ without its zeros if that CNPJ is also written in full.
            when is_cnpj and not starts_with(bare, '0') and as_cnpj in (from full_cnpjs) then 'restored_cnpj'
            -- A short one has lost zeros either way. It is taken for a CNPJ if its branch is 0001, which only
            -- one CPF in 10,000 would show.
            when is_cnpj and length(bare) < 11 and as_cnpj[9:12] = '0001' then 'restored_cnpj'
            when is_cnpj and is_cpf then 'cnpj_or_cpf'
            when is_cnpj then 'restored_cnpj'
            when is_cpf then 'cpf'
            when regexp_full_match(bare, '[0-9]+|[0-9A-Za-z]{13}[0-9]') then 'invalid'
            else 'foreign'
        end as brazilian_kind
    from tested
),

kinds as (
    select
        *,
        case
            when regexp_full_match(written, '[0-9]([.,][0-9]+[eE]\+?|[eE]\+)[0-9]+') then 'scientific'
            when {{ under_cnpj_rules }} then brazilian_kind
            else 'as_written'
        end as id_kind
    from read_as_brazilian
)

select
    written,
    id_kind,
    case
        when id_kind in ('cnpj', 'restored_cnpj') then left(as_cnpj, if({{ setting('firm_grain') }} = 'raiz', 8, 14))
        when id_kind in ('cpf', 'cnpj_or_cpf') then as_cpf
        when id_kind = 'raiz' then bare
        when id_kind in ('foreign', 'as_written') then written
    end as firm
from kinds

{% endmacro %}
