{% set timed_bids %}
    (select *, null as clock from {{ ref('procurement__conformed_bids') }} where time is not null)
{% endset %}

select *, null::bigint as leapfrog_rounds from ({{ pair_timing(timed_bids, 'market') }})
