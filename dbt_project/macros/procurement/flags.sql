{#
    The quantile at `share` of a sorted list, by Hyndman and Fan's median-unbiased definition 8, which Cardinal uses.
    DuckDB's own is their definition 7.
#}
{% macro unbiased_quantile(sorted, share) -%}
    {%- set place = 'least(greatest((len(' ~ sorted ~ ') + 1 / 3) * ' ~ share ~ ' + 1 / 3, 1), len(' ~ sorted ~ '))' -%}
    {%- set below = sorted ~ '[floor(' ~ place ~ ')::bigint]' -%}
    ({{ below }} + {{ place }} % 1 * ({{ sorted }}[ceil({{ place }})::bigint] - {{ below }}))
{%- endmacro %}


{#
    The rows of `measured` with the `fence` of their `value`, and whether each `is_outlier` on the `side` high or low.
    Unless the setting gives it, the fence is Tukey's: 1.5 interquartile ranges beyond the quartile. One at or below
    zero marks nothing. Where the quartiles coincide, the usual value lies on the fence, and is spared if `spare_usual`.
#}
{% macro outliers(measured, side, fence_setting, spare_usual=true) %}

with quartiles as (
    select {{ unbiased_quantile('sorted', 0.25) }} as lower, {{ unbiased_quantile('sorted', 0.75) }} as upper
    from (select list_sort(list(value::double)) as sorted from {{ measured }})
),

fences as (
    select
        given,
        coalesce(given, {{ 'upper +' if side == 'high' else 'lower -' }} 1.5 * (upper - lower)) as fence,
        given is null and {{ spare_usual }} and lower = upper as is_usual
    from quartiles
    cross join (select {{ setting(fence_setting) }}::double as given)
)

select
    measured.*,
    fence,
    value {{ '>=' if side == 'high' else '<=' }} fence and (given is not null or fence > 0) and not (is_usual and value = fence) as is_outlier
from {{ measured }} as measured
cross join fences

{% endmacro %}


{# The column's value is one of those in a list setting, whatever its case and accents. #}
{% macro is_among(column, list_setting) -%}
    coalesce(lower(strip_accents({{ column }})) in (select lower(strip_accents(unnest({{ setting(list_setting) }})))), false)
{%- endmacro %}


{# The list setting is empty, or holds the column's value. #}
{% macro passes_filter(column, list_setting) -%}
    (len({{ setting(list_setting) }}) = 0 or {{ is_among(column, list_setting) }})
{%- endmacro %}
