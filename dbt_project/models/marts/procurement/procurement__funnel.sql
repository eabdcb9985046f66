with filters (position, filter, meaning) as (
    values
        (1, 'read', 'Rows in the files.'),
        (2, 'rejected', 'The row could not be read; see quality.rejected_rows.'),
        (3, 'not_a_bid', 'An invitation, an expression of interest, a subtotal, or a note that no bid was made.'),
        (4, 'no_award', 'The lot has no recorded award, so nobody lost it.'),
        (5, 'winner_not_among_bids', 'The award matches none of the bids, so the losers cannot be told.'),
        (6, 'estimate', 'The row holds the estimate of the buyer, which became the reference price.'),
        (7, 'pay_item', 'A further line of a bid, whose first line carries the sum.'),
        (8, 'other_modality', 'The modality is not among those of the modalities setting.'),
        (9, 'no_firm', 'The row names no firm. It counts as a bid on its item, and for no firm.'),
        (10, 'sentinel', 'The id is a code for a secret or unknown bidder.'),
        (11, 'masked', 'The id is partly hidden.'),
        (12, 'scientific', 'The id lost digits to scientific notation.'),
        (13, 'invalid', 'The id is no CNPJ or CPF.'),
        (14, 'repeated', 'The same item, firm and price again.'),
        (15, 'higher_bid', 'The firm has a lower bid on the item.')
),

receipts as (
    select
        sum(rejected) as rejected,
        sum(rejected) + (select coalesce(sum(row_count), 0) from {{ ref('procurement__input_firms') }}) as read
    from {{ source('run', 'receipts') }}
    where kind = 'tenders'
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
    select coalesce(set_aside, 'no_firm'), row_count
    from {{ ref('procurement__input_firms') }}
    where set_aside is not null or written is null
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
