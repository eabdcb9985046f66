"""Tenders and a user's own auctions in one shape, from which dossiers are made.

A row is a bid: its `contest` (a tender-item or a round) with that contest's particulars, its firm, its price,
and the input and line that hold it. `price` is null unless the bid stands and counts; `stated_price` is as given.
"""

from collections.abc import Mapping
from typing import Any

_PARTICULARS = "contest, tender, item, date, buyer, reference_price, currency"


def of_tenders(market: str, _: Mapping[str, Any]) -> str:
    return f"""
        select
            item_id as {_PARTICULARS}, firm, firm_name, coalesce(is_anchor, false) as is_convicted,
            price, stated_price, won, status, input_id, line
        from (
            from procurement.entries where market = {market}
            union all by name
            select *, price as stated_price from procurement.bids where market = {market} and firm_id is null
        )
        inner join (from procurement.item_details where market = {market}) using (item_id)
        left join (from procurement.firms where market = {market}) using (firm_id)
    """


def of_auctions(market: str, settings: Mapping[str, Any]) -> str:
    """These name no winner, so the best bid is taken to have won."""
    best = "min" if settings.get("lowest_wins") else "max"
    return f"""
        select
            round_number as contest, round as tender, null::varchar as item,
            (min(time) over in_round)::date as date, null::varchar as buyer, null::double as reference_price,
            currency, bidder as firm, null::varchar as firm_name, false as is_convicted,
            bid as price, bid as stated_price, bid = {best}(bid) over in_round as won, null::varchar as status,
            input_id, line
        from (from auctions.bids where market = {market})
        left join (
            select distinct on (round, bidder, bid) round, bidder, bid, currency, input_id, line
            from raw.auction_bids where market = {market} order by input_id, line
        ) using (round, bidder, bid)
        window in_round as (partition by round)
    """


def contests_query(bids: str) -> str:
    """A row for each contest. Its `margin` runs from the winning price to the nearest other, on either side."""
    return f"""
        select
            {_PARTICULARS.replace("currency", "min(currency) as currency")},
            count(*) as bids,
            min(price) as lowest_price,
            max(price) as highest_price,
            string_agg(concat(firm, ' (' || firm_name || ')'), '; ' order by firm) filter (won) as winners,
            min(winning_price) as winning_price,
            list_extract(min(abs(price / nullif(winning_price, 0) - 1), 2), 2) as margin,
            stddev_samp(price) / nullif(abs(avg(price)), 0) as spread,
            min(winning_price / nullif(reference_price, 0)) as relative_price
        from (select *, min(price) filter (won) over (partition by contest) as winning_price from {bids})
        group by all
        order by date, contest
    """


def gaps_query(bids: str, *, lowest_wins: bool) -> str:
    """In each contest, the `gap` between the two best bids of the firms in $1 (`is_named`), and of all others."""
    best = "min" if lowest_wins else "max"
    return f"""
        select contest, is_named, abs(best[2] / nullif(best[1], 0) - 1) as gap
        from (
            select contest, coalesce(firm in $1::varchar[], false) as is_named, {best}(price, 2) as best
            from {bids} group by all
        )
    """
