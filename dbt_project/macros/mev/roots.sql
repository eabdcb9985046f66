{# Each node of a forest with the root of its tree. `parents` has day, node and parent, which is null for a root. #}
{% macro roots(parents) %}

with recursive rooted as (
    select day, node, node as root from {{ parents }} where parent is null
    union all
    select child.day, child.node, rooted.root
    from rooted
    inner join {{ parents }} as child on child.day = rooted.day and child.parent = rooted.node
)

select * from rooted

{% endmacro %}
