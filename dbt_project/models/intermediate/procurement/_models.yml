models:
  - name: int_procurement__identified_bids
    description: One row per input's distinct bid whose id stands for a firm.
  - name: int_procurement__numbered_items
    description: One row per input and tender-item with an identified bidder, and the item's number in the market.
  - name: int_procurement__listed_ids
    description: One row per id in the anchors and scores, and each firm that it matches, if any.
