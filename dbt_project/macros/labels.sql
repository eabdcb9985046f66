{#
    The user's labels, with operator names that differ only in letter case spelt one way.
    A catch-all such as "unknown" says nothing about who runs a bidder, so its `operator` is null.
#}
{% macro labels() %}

select distinct
    market,
    bidder,
    if(is_catch_all or is_impostor, null, min(operator) over (partition by market, lower(operator))) as operator,
    is_impostor,
    valid_from,
    valid_to
from (
    select
        *,
        regexp_full_match(operator, '(?i)\W*(impost[eo]r|impersonator|copycat|fake|spoof(ed|er)?)s?\W*') as is_impostor,
        regexp_full_match(
            operator,
            '(?i)[[:punct:]\s]*(un(known|label+ed|identified|named|attributed)|others?|misc(ellaneous)?|various|anon(ymous)?'
            || '|default|none|null|n/?a|tb[ad])?([\s_-]*(builder|key|bidder|operator|firm)s?)?[[:punct:]\s]*'
        ) as is_catch_all
    from {{ source('raw', 'labels') }}
)

{% endmacro %}
