{% set granularities = {
    'coarse': ['item_group_id', 'year'],
    'medium': ['item_group_id', 'year', 'buyer_id'],
    'strict': ['item_code_id', 'year', 'buyer_id'],
} %}

{% for granularity, margins in granularities.items() %}
select
    {{ setting('market') }} as market,
    '{{ granularity }}' as granularity,
    '{{ margins | join(" x ") | replace("_id", "") }}' as intended,
    concat_ws(
        ' x '
        {%- for margin in margins %},
        case
            when count({{ margin }}) > 0 then '{{ margin | replace("_id", "") }}'
            {% if margin == 'item_code_id' %} when count(item_group_id) > 0 then 'item_group' {% endif %}
        end
        {%- endfor %}
    ) as used,
    coalesce(max(cell_{{ granularity }}) + 1, 0) as cells,
    count(*) as items,
    count(*) filter ({{ margins | join(' is null or ') }} is null) as items_falling_back
from {{ ref('procurement__items') }}
{{ 'union all' if not loop.last }}
{% endfor %}
