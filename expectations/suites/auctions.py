"""Gates on a market of the user's own bids. A suspicious auction is a result, never a failed check."""

from expectations.gate import RECEIPTS, Gate, Profile, Rule
from warehouse.tables.auctions import MAX_BIDDERS, MAX_MEETINGS

RAW = Gate(
    "The market has rows, few were rejected, its files agree, and it is within the limits.",
    (
        RECEIPTS,
        Profile(
            "market",
            """
            with rounds as (
                select market, round, count(distinct bidder) as bidders from raw.auction_bids group by all
            )
            select
                market,
                (select count(distinct bidder) from raw.auction_bids b where b.market = p.market) as bidders,
                (
                    select coalesce(sum(bidders * (bidders - 1) // 2), 0)::bigint
                    from rounds r where r.market = p.market
                ) as meetings
            from run.partitions p
            """,
            (
                Rule(
                    "bidders",
                    f"it has {{bidders:,}} bidders, and may have 1 to {MAX_BIDDERS:,}",
                    1,
                    MAX_BIDDERS,
                ),
                Rule(
                    "meetings",
                    f"its bidders meet {{meetings:,}} times, past the limit of {MAX_MEETINGS:,}; "
                    "check the column of rounds, or split the market",
                    high=MAX_MEETINGS,
                ),
            ),
        ),
        Profile(
            "files",
            """
            with stated as (
                select market, round, bidder, timestamp_ms, elapsed_s, input_id, [min(bid), max(bid)] as bids
                from raw.auction_bids
                group by all
            )
            select market, round, bidder, count(distinct bids) as versions
            from stated
            group by market, round, bidder, timestamp_ms, elapsed_s
            having count(*) > 1
            """,
            (
                Rule(
                    "versions",
                    "its files disagree on the bid of {bidder} in round {round}; "
                    "remove the outdated one, or give each its own --market",
                    high=1,
                ),
            ),
        ),
    ),
    facts="""
    select
        market,
        count(*) - count(distinct (round, bidder, bid, timestamp_ms, elapsed_s, covariates)) as duplicates,
        epoch_ms(min(timestamp_ms))::date as first_day,
        epoch_ms(max(timestamp_ms))::date as last_day
    from raw.auction_bids
    group by all
    """,
)

PANEL = Gate(
    "The market yields bids, and taking their logarithms loses few of them.",
    (
        Profile(
            "market",
            """
            select
                market,
                count(bid) as bids,
                if((select log_bids from run.settings), 100 * avg(((bid < 0) is true)::integer), 0) as percent_lost
            from run.partitions
            left join auctions__bids using (market)
            group by all
            """,
            (
                Rule("bids", "it has no bid", low=1),
                Rule(
                    "percent_lost",
                    "{percent_lost:.0f}% of its bids are negative and have no logarithm; "
                    "set log_bids = false under [auctions.markets.{market}]",
                    high=1,
                ),
            ),
        ),
    ),
)
