with raised as (
    select flag, subject_kind, raised.* from {{ ref('int_procurement__flag_checks') }} where raised is not null
),

of_tenders as (
    select flag, subject_kind, tender as subject, item, value
    from raised
    inner join {{ ref('int_procurement__flag_contests') }} using (contest)
),

-- A firm shares some flags of its tenders. Its value is then Cardinal's: 1 where the firm's own bid is the sign.
of_firms as (
    select flag, firm, value, null as tenders from raised where subject_kind = 'firm'
    union all
    select flag, firm, (flag in ('R028', 'R030'))::integer, count(distinct contest)
    from (select flag, contest, unnest(firms) as firm from raised)
    group by flag, firm
),

flags as (
    select flag, subject_kind, subject, of_tenders.item, value, null as tenders, item_id, null as firm_id
    from of_tenders
    left join {{ ref('procurement__item_details') }} as details
        on of_tenders.subject = details.tender and of_tenders.item is not distinct from details.item

    union all

    select flag, 'firm', label, null, value, tenders, null, if(firm >= 0, firm, null)
    from of_firms
    inner join (select distinct firm, label from {{ ref('int_procurement__flag_firms') }}) using (firm)

    union all

    select flag, subject_kind, buyer, null, value, null, null, null from raised where subject_kind = 'buyer'
)

select {{ setting('market') }} as market, * from flags
