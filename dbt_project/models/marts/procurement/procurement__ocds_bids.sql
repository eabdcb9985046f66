{% set same_contest = 'entries.tender = {0}.tender and entries.item is not distinct from {0}.item' %}

with winners as (
    select * from {{ ref('int_procurement__ocds_winners') }}
),

winning_bids as (
    select tender, item, bid_no, {{ only_value('supplier') }} as supplier, true as won
    from winners
    where bid_no is not null
    group by tender, item, bid_no
),

-- A winning bid that names no tenderer is its supplier's.
bids as (
    select
        entries.tender,
        entries.item,
        entries.bid_no,
        unnest(coalesce(firms, [supplier])) as firm,
        coalesce(won, false) as won,
        price,
        status,
        {{ ocds_date('date', 'timestamptz') }} as submitted_at,
        is_bid,
        stated_in as position
    from {{ ref('int_procurement__ocds_lot_bids') }} as entries
    left join winning_bids on {{ same_contest.format('winning_bids') }} and entries.bid_no = winning_bids.bid_no
),

entries as (
    select tender, item, firm, won, bool_or(won) over (partition by tender, item) as is_decided, is_bid, bid_no, price, status, submitted_at, position
    from bids
    union all
    select tender, item, supplier, true, true, true, null, null, null, null, listed_in
    from winners
    where bid_no is null and supplier is not null
),

names as (
    select tender, party as firm, min(name) as firm_name
    from {{ ref('int_procurement__ocds_parties') }}
    where role in ('tenderer', 'supplier')
    group by all
)

select
    market,
    'ocds' as input_id,
    entries.tender,
    entries.item,
    bid_no::varchar as bid,
    entries.firm,
    firm_name,
    won,
    price,
    status,
    submitted_at,
    date,
    buyer,
    item_code,
    item_group,
    modality,
    reference_price,
    currency,
    case
        when not is_bid then 'not_a_bid'
        when not is_decided then if(awards > 0, 'winner_not_among_bids', 'no_award')
    end as set_aside,
    'ocds' as layout,
    releases.input_id as file_id,
    releases.line,
    row_number() over (order by entries.tender, entries.item, bid_no, entries.firm) as row_no
from entries
inner join {{ ref('int_procurement__ocds_release_order') }} as releases on entries.position = releases.position
inner join {{ ref('procurement__ocds_contests') }} as contests on {{ same_contest.format('contests') }}
left join names on entries.tender = names.tender and entries.firm = names.firm
