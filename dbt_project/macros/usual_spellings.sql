{#
    Each merged spelling as `name`, with the `usual` one that stands for it. That is the one with most rows in the
    market, so the order in which files arrived decides nothing. `counts` is a query for market, name and row_count.
#}
{% macro usual_spellings(counts) %}

select
    market,
    name,
    first_value(name) over (partition by market, key order by row_count desc nulls last, name) as usual
from (select distinct market, key, unnest(names) as name from {{ source('raw', 'spellings') }})
left join ({{ counts }}) using (market, name)

{% endmacro %}
