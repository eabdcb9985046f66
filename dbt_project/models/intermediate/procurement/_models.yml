models:
  - name: int_procurement__identified_bids
    description: One row per input's distinct bid whose id stands for a firm.
  - name: int_procurement__anonymous_bids
    description: One row per bid whose source names no firm.
    columns:
      - {name: price, description: "The price, unless the bid was withdrawn or disqualified."}
      - {name: input_id, description: "The input that holds the bid."}
  - name: int_procurement__numbered_items
    description: One row per input and tender-item that keeps a bid, and the item's number in the market.
    columns:
      - {name: item_id, description: "The tender-item, numbered from 0 in the order of tender and item."}
  - name: int_procurement__listed_ids
    description: One row per id in the anchors and scores, and each firm that it matches, if any.
    columns:
      - {name: written, description: "The id as the anchors or scores wrote it."}
      - {name: firm, description: "The firm that it matches, or else the id after cleaning."}
