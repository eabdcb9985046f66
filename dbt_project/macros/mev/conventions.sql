{# Milliseconds from the start of a row's `slot` to its `timestamp_ms`. #}
{% macro slot_offset_ms() -%}
    timestamp_ms - (1606824023 + slot * 12) * 1000
{%- endmacro %}

{# A block's `extra_data` as it is compared with that of other blocks. #}
{% macro extra_data_token() -%}
    lower(regexp_replace(extra_data, '^[\s\x00]+|[\s\x00]+$', '', 'g'))
{%- endmacro %}
