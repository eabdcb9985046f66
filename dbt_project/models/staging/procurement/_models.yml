models:
  - name: stg_procurement__bids
    description: One row per raw row, with placeholder prices as null and other modalities set aside.
    columns:
      - {name: file_id, description: "The input that holds the bid. It differs from input_id for OCDS, whose files are compiled into one input."}
      - {name: price, description: "The price bid; null if none above zero is given."}
      - {name: reference_price, description: "The buyer's estimate; null if none above zero is given."}
      - {name: status, description: "The bid's standing, in lower case."}
      - {name: set_aside, description: "Why the row is no evidence of winning or losing, its modality included."}
