{# An order of bids. One that has no logarithm comes last where logarithms are audited: 0 is then no bid. #}
{% macro best_bid_first() -%}
    bid <= 0 and {{ setting('log_bids') }}, if({{ setting('lowest_wins') }}, bid, -bid)
{%- endmacro %}
