{# The user's labels, with operator names that differ only in letter case spelt one way. #}
{% macro labels() %}

select distinct
    market,
    bidder,
    min(operator) over (partition by market, lower(operator)) as operator,
    valid_from,
    valid_to
from {{ source('raw', 'labels') }}

{% endmacro %}
