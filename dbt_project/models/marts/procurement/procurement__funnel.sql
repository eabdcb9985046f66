with filters (position, filter, meaning) as (
    values
        (1, 'read', 'Rows in the files.'),
        (2, 'rejected', 'The row could not be read; see quality.rejected_rows.'),
        (3, 'not_a_bid', 'An invitation or an expression of interest.'),
        (4, 'no_award', 'The lot has no active award, so nobody lost it.'),
        (5, 'winner_not_among_bids', 'The award matches none of the bids, so the losers cannot be told.'),
        (6, 'other_modality', 'The modality is not among those of the modalities setting.'),
        (7, 'sentinel', 'The id is a code for a secret or unknown bidder.'),
        (8, 'masked', 'The id is partly hidden.'),
        (9, 'scientific', 'The id lost digits to scientific notation.'),
        (10, 'invalid', 'The id is no CNPJ or CPF.'),
        (11, 'repeated', 'The same item, firm and price again.'),
        (12, 'higher_bid', 'The firm has a lower bid on the item.')
),

receipts as (
    select sum(read) as read, sum(rejected) as rejected from {{ source('run', 'receipts') }} where kind = 'tenders'
),

ids as (
    select * from {{ ref('procurement__firm_ids') }}
),

kept as (
    select count(*) as entries, coalesce(sum(greatest(bid_rows, 1)), 0) as bids
    from {{ ref('procurement__entries') }}
),

removed (filter, row_count) as (
    select 'rejected', rejected from receipts
    union all
    select set_aside, row_count from {{ ref('procurement__input_firms') }} where set_aside is not null
    union all
    select id_kind, row_count from ids where firm is null
    union all
    select 'repeated', (select sum(row_count) from ids where firm is not null) - bids from kept
    union all
    select 'higher_bid', bids - entries from kept
),

counted as (
    select position, filter, meaning, coalesce(sum(row_count), 0)::bigint as rows_removed
    from filters
    left join removed using (filter)
    group by all
)

select
    {{ setting('market') }} as market,
    *,
    ((select read from receipts) - sum(rows_removed) over (order by position))::bigint as rows_left
from counted
