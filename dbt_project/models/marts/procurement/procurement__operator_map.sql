{% set firms %}
    (select market, firm as bidder from {{ ref('procurement__firm_ids') }} where firm_id is not null)
{% endset %}

{{ labelled_operators(firms) }}
