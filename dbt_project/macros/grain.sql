{# These columns identify a row, and none is null but those listed as `nullable`. The first is the partition. #}
{% test grain(model, columns, nullable=[]) %}

select {{ columns | join(', ') }}, count(*) as row_count
from {{ model }}
group by all
having
    count(*) > 1
    {% for column in columns if column not in nullable %} or {{ column }} is null {% endfor %}

{% endtest %}
