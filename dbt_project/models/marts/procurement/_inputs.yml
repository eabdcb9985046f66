models:
  - name: procurement__input_items
    description: One row per input and tender-item.
    data_tests:
      - grain: {arguments: {columns: [market, input_id, item_no]}}
    columns:
      - {name: market, data_type: varchar, description: "The market's name."}
      - {name: input_id, data_type: varchar, description: "The input; see quality.inputs."}
      - {name: item_no, data_type: integer, description: "The tender-item's number within its input."}
      - {name: tender, data_type: varchar, description: "The tender's identifier."}
      - {name: item, data_type: varchar, description: "The item or lot; null where the tender is one whole."}
      - {name: date, data_type: date, description: "Day of the tender."}
      - {name: buyer, data_type: varchar, description: "The purchasing unit."}
      - {name: item_group, data_type: varchar, description: "Product group of what is bought."}
      - {name: item_code, data_type: varchar, description: "Catalogue code of what is bought."}
      - {name: modality, data_type: varchar, description: "The kind of procedure."}
      - {name: reference_price, data_type: double, description: "The buyer's estimate."}
      - {name: currency, data_type: varchar, description: "The currency of its prices, where the source names one."}
      - {name: collusive, data_type: boolean, description: "The source marks the tender as rigged."}
      - {name: is_mixed, data_type: boolean, description: "Its rows name different buyers, or lie more than a year apart."}

  - name: procurement__input_bids
    description: One row per input, tender-item, written id, bid, status and price.
    data_tests:
      - grain: {arguments: {columns: [market, input_id, item_no, written, bid, status, price, line], nullable: [written, bid, status, price]}}
    columns:
      - {name: market, data_type: varchar, description: "The market's name."}
      - {name: input_id, data_type: varchar, description: "The input; see quality.inputs."}
      - {name: item_no, data_type: integer, description: "The tender-item's number within its input."}
      - {name: written, data_type: varchar, description: "The firm's id as the source wrote it; null if it names none."}
      - {name: price, data_type: double, description: "The price bid; null if none above zero is given."}
      - {name: won, data_type: boolean, description: "The firm won the item."}
      - {name: bid, data_type: varchar, description: "The bid's identifier, which the members of a consortium share."}
      - {name: status, data_type: varchar, description: "valid, pending, disqualified or withdrawn; null if the source does not say."}
      - {name: rank, data_type: integer, description: "The bid's place, where the source gives one."}
      - {name: covariates, data_type: "struct(name varchar, value double)[]", description: "The user's other numbers that were known before bidding, by column name."}
      - {name: file_id, data_type: varchar, description: "The input that holds the bid. It differs from input_id for OCDS, whose files are compiled into one input."}
      - {name: line, data_type: bigint, description: "The bid's line or record number in that input."}

  - name: procurement__input_firms
    description: One row per input, written id and reason for setting its rows aside.
    data_tests:
      - grain: {arguments: {columns: [market, input_id, written, set_aside], nullable: [written, set_aside]}}
    columns:
      - {name: market, data_type: varchar, description: "The market's name."}
      - {name: input_id, data_type: varchar, description: "The input; see quality.inputs."}
      - {name: written, data_type: varchar, description: "The firm's id as the source wrote it; null if it names none."}
      - {name: set_aside, data_type: varchar, description: "The filter that removed these rows; null for those that go on."}
      - {name: row_count, data_type: bigint, description: "Rows of the input."}
      - {name: firm_name, data_type: varchar, description: "The alphabetically first name given for it."}
      - {name: is_marked, data_type: boolean, description: "A row of the tenders marks it as an anchor."}
      - {name: is_brazilian, data_type: boolean, description: "The input is in a Brazilian layout."}
