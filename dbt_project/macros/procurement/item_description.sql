{#
    One description of a tender-item from its several rows, whatever their order. Rows with different buyers,
    or more than a year apart, are probably different tenders that share a number.
#}
{% macro item_description(is_mixed='false') -%}
    min(date) as date,
    min(buyer) as buyer,
    min(item_group) as item_group,
    min(item_code) as item_code,
    min(modality) as modality,
    min(reference_price) as reference_price,
    min(currency) as currency,
    bool_or(collusive) as collusive,
    coalesce({{ is_mixed }} or min(buyer) != max(buyer) or max(date) - min(date) > 366, false) as is_mixed
{%- endmacro %}
