{# Every build starts in an empty database. dbt's own materializations would spend most of a small build
   on staging each relation under another name and swapping it in. #}
{% macro create_afresh(kind) %}
    {% call statement('main') %}
        create or replace {{ kind }} {{ this }} as (
{{ compiled_code }}
        )
    {% endcall %}
    {% do adapter.commit() %}
    {{ return({'relations': [this.incorporate(type=kind)]}) }}
{% endmacro %}

{% materialization table, adapter='duckdb' %}
    {{ return(create_afresh('table')) }}
{% endmaterialization %}

{% materialization view, adapter='duckdb' %}
    {{ return(create_afresh('view')) }}
{% endmaterialization %}
