{# A setting is read from a table rather than from vars, so that one parse serves every run. #}
{% macro setting(name) -%}
    (select {{ name }} from {{ source('run', 'settings') }})
{%- endmacro %}
