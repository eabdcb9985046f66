with listed as (
    select market, ids.firm, firm_id, id_kind, firm_name, case_id, conduct_start, conduct_end
    from {{ source('raw', 'anchors') }} as anchors
    inner join {{ ref('int_procurement__listed_ids') }} as ids on anchors.firm = ids.written
    union all
    select market, coalesce(firm, written) as firm, firm_id, id_kind, firm_name, null, null, null
    from {{ ref('procurement__firm_ids') }}
    where is_marked
),

cases as (
    select
        market,
        firm,
        case_id,
        min(firm_id) as firm_id,
        min(firm_name) as firm_name,
        min(id_kind) as id_kind,
        min(conduct_start) as conduct_start,
        max(conduct_end) as conduct_end
    from listed
    group by market, firm, case_id
    -- A mention without a case adds nothing to a firm whose cases are known.
    qualify case_id is not null or count(*) over (partition by firm) = 1
)

select * from cases
where case_id is null or not list_contains({{ setting('excluded_cases') }}, case_id)
