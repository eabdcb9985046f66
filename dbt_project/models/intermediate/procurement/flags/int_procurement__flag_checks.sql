{{ config(materialized='table') }}

{# Each flag's model, and the columns that it has besides `value` and `is_raised`. #}
{% set flags = {
    'R003': (ref('int_procurement__r003_short_period'), ['contest']),
    'R018': (ref('int_procurement__r018_single_bid'), ['contest']),
    'R024': (ref('int_procurement__r024_close_price'), ['contest', 'fence', 'firms']),
    'R025': (ref('int_procurement__r025_frequent_losses'), ['firm', 'fence']),
    'R028': (ref('int_procurement__r028_identical_prices'), ['contest', 'firms']),
    'R030': (ref('int_procurement__r030_late_winner'), ['contest', 'firms']),
    'R035': (ref('int_procurement__r035_others_disqualified'), ['contest', 'firms']),
    'R036': (ref('int_procurement__r036_lowest_disqualified'), ['contest']),
    'R038': (ref('int_procurement__r038_many_disqualified'), ['firm', 'buyer', 'fence']),
    'R048': (ref('int_procurement__r048_varied_supplier'), ['firm', 'fence']),
    'R058': (ref('int_procurement__r058_heavy_discount'), ['contest', 'fence', 'firms']),
} %}

with checks as (
    {% for flag, (model, columns) in flags.items() %}
    select
        {% for column in ['contest', 'firm', 'buyer', 'fence', 'firms'] -%}
        {{ column if column in columns else 'null as ' ~ column }},
        {% endfor -%}
        '{{ flag }}' as flag,
        value,
        is_raised
    from {{ model }}
    {{ 'union all' if not loop.last }}
    {% endfor %}
)

-- Subjects that pass are only counted, so that each flag is computed once and little is kept.
select
    flag,
    case when contest is not null then 'tender' when firm is not null then 'firm' else 'buyer' end as subject_kind,
    if(is_raised, {'contest': contest, 'firm': firm, 'buyer': buyer, 'value': value::double, 'firms': firms}, null) as raised,
    count(*) as subjects,
    min(fence) as fence
from checks
group by all
