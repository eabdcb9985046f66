{# These columns identify a row, and none is null but those listed as `nullable`. The first is the partition. #}
{% test grain(model, columns, nullable=[]) %}

{% set key = columns | join(', ') %}

-- Grouping by a hash is far quicker than by text, and leaves only the suspects to be compared in full.
select {{ key }}, count(*) as row_count
from {{ model }}
where hash({{ key }}) in (select hash({{ key }}) from {{ model }} group by all having count(*) > 1)
group by all
having count(*) > 1

union

select {{ key }}, count(*)
from {{ model }}
where {{ columns | reject('in', nullable) | join(' is null or ') }} is null
group by all

{% endtest %}
