"""Views over the published procurement tables."""

from warehouse.table import View

# Every entry has its item and firm. Inner joins would let a self-join be reordered into a cross product.
PARTICIPATIONS = View(
    "procurement.participations",
    "One row per market, tender-item and firm.",
    """
    select
        market, tender, item, firm, firm_name, won, price, bid_rows, date, buyer, item_group, item_code,
        modality, reference_price, collusive, item_id, firm_id, stated_price, currency, bid, status, rank,
        input_id, line
    from procurement.entries
    left join procurement.item_details using (market, item_id)
    left join procurement.firms using (market, firm_id)
    """,
    like=("procurement.entries", "procurement.item_details", "procurement.firms"),
)

UNMATCHED_ANCHORS = View(
    "procurement.unmatched_anchors",
    "One row per anchor and case whose id matches no firm that bid.",
    "select * exclude (firm_id) from procurement.anchors where firm_id is null",
    like=("procurement.anchors",),
)

VIEWS = (PARTICIPATIONS, UNMATCHED_ANCHORS)
