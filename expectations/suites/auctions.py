"""Gates on a market of the user's own bids. A suspicious auction is a result, never a failed check."""

from expectations.gate import RECEIPTS, Gate, Profile, Rule
from expectations.suites.labels import unmatched_labels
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
                    cure="check `--map bidder=COLUMN`, or split the market",
                ),
                Rule(
                    "meetings",
                    f"its bidders meet {{meetings:,}} times, past the limit of {MAX_MEETINGS:,}",
                    high=MAX_MEETINGS,
                    cure="check `--map round=COLUMN`, or split the market",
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
                    "its files disagree on the bid of {bidder} in round {round}",
                    high=1,
                    cure="`bidaudit remove` the outdated one, or give each its own --market",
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
                Rule("bids", "it has no bid", low=1, cure="bidaudit add bids FILE --market {market}"),
                Rule(
                    "percent_lost",
                    "{percent_lost:.0f}% of its bids are negative and have no logarithm",
                    high=1,
                    cure="set log_bids = false under [auctions.markets.{market}]",
                ),
            ),
        ),
    ),
    facts=f"""
    select market, array({unmatched_labels("select bidder from auctions__bids")}) as notes
    from run.partitions
    """,
)
