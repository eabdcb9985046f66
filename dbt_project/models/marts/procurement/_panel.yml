models:
  - name: procurement__firm_ids
    description: One row per id that the tenders hold or that is merged with one, with what cleaning made of it.
    data_tests:
      - grain: {arguments: {columns: [market, written]}}
    columns:
      - {name: market, data_type: varchar, description: "The market's name."}
      - {name: written, data_type: varchar, description: "The firm's id as the source wrote it."}
      - {name: id_kind, data_type: varchar, description: "cnpj, restored_cnpj, cpf, cnpj_or_cpf, raiz, foreign or as_written; sentinel, masked, scientific and invalid identify nobody."}
      - {name: firm, data_type: varchar, description: "The id after cleaning; null if it identifies nobody."}
      - {name: firm_id, data_type: integer, description: "The firm's number; null if it has no entry."}
      - {name: firm_name, data_type: varchar, description: "The alphabetically first name given for it."}
      - {name: row_count, data_type: bigint, description: "Rows with this id that were not set aside."}
      - {name: is_marked, data_type: boolean, description: "A row of the tenders marks it as an anchor."}

  - name: procurement__entries
    description: One row per tender-item and firm, by number. procurement.participations spells the numbers out.
    data_tests:
      - grain: {arguments: {columns: [market, item_id, firm_id]}}
    columns:
      - {name: market, data_type: varchar, description: "The market's name."}
      - {name: item_id, data_type: integer, description: "The tender-item, numbered from 0 in the order of tender and item."}
      - {name: firm_id, data_type: integer, description: "The firm, numbered from 0 in the order of its id."}
      - {name: won, data_type: boolean, description: "The firm won the item."}
      - {name: price, data_type: double, description: "The firm's lowest standing bid. Null if it was withdrawn or disqualified, and for all but the first member of a consortium."}
      - {name: bid_rows, data_type: integer, description: "How many different prices it bid."}
      - {name: stated_price, data_type: double, description: "The price of its bid, whatever the status, and for every member of a consortium."}
      - {name: bid, data_type: varchar, description: "The joint bid that it shares with other firms on the item; null if it bid alone."}
      - {name: status, data_type: varchar, description: "valid, pending, disqualified or withdrawn; null if the source does not say."}
      - {name: rank, data_type: integer, description: "The bid's place, where the source gives one."}
      - {name: covariates, data_type: "struct(name varchar, value double)[]", description: "The user's other numbers that were known before bidding, by column name."}
      - {name: input_id, data_type: varchar, description: "The input that holds the bid; see quality.inputs."}
      - {name: line, data_type: bigint, description: "The bid's line or record number in that input."}

  - name: procurement__bids
    description: One row per standing bid with a price. A consortium's bid counts once, and so does a bid that names no firm.
    data_tests:
      - grain: {arguments: {columns: [market, item_id, firm_id, bid, input_id, line], nullable: [firm_id, bid]}}
    columns:
      - {name: market, data_type: varchar, description: "The market's name."}
      - {name: item_id, data_type: integer, description: "The tender-item, numbered from 0 in the order of tender and item."}
      - {name: firm_id, data_type: integer, description: "The firm, or the first member of a consortium; null if the source names none."}
      - {name: price, data_type: double, description: "The price bid."}
      - {name: won, data_type: boolean, description: "The bid won the item."}
      - {name: input_id, data_type: varchar, description: "The input that holds the bid; see quality.inputs."}
      - {name: line, data_type: bigint, description: "The bid's line or record number in that input."}
      - {name: bid, data_type: varchar, description: "The bid's identifier, if it is a consortium's or names no firm."}

  - name: procurement__item_details
    description: One row per tender-item, as the sources describe it.
    data_tests:
      - grain: {arguments: {columns: [market, item_id]}}
    columns:
      - {name: market, data_type: varchar, description: "The market's name."}
      - {name: item_id, data_type: integer, description: "The tender-item, numbered from 0 in the order of tender and item."}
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

  - name: procurement__items
    description: One row per tender-item, by number, with its opportunity cells.
    data_tests:
      - grain: {arguments: {columns: [market, item_id]}}
    columns:
      - {name: market, data_type: varchar, description: "The market's name."}
      - {name: item_id, data_type: integer, description: "The tender-item, numbered from 0 in the order of tender and item."}
      - {name: tender_id, data_type: integer, description: "The tender, numbered from 0."}
      - {name: date, data_type: date, description: "Day of the tender."}
      - {name: year, data_type: integer, description: "Year of the tender."}
      - {name: buyer_id, data_type: integer, description: "The buyer, numbered from 0."}
      - {name: item_group_id, data_type: integer, description: "The product group, numbered from 0."}
      - {name: item_code_id, data_type: integer, description: "The catalogue code, numbered from 0."}
      - {name: modality, data_type: varchar, description: "The kind of procedure."}
      - {name: reference_price, data_type: double, description: "The buyer's estimate."}
      - {name: winning_price, data_type: double, description: "The lowest price among its winners whose bids stand."}
      - {name: bidders, data_type: integer, description: "Identified firms that entered."}
      - {name: bids, data_type: integer, description: "Bids made, priced or not: a consortium's counts once, and those that name no firm count too."}
      - {name: cell_coarse, data_type: integer, description: "Its cell of item group x year, numbered from 0."}
      - {name: cell_medium, data_type: integer, description: "Its cell of item group x year x buyer."}
      - {name: cell_strict, data_type: integer, description: "Its cell of item code (within its group) x year x buyer."}
      - {name: currency, data_type: varchar, description: "The currency of its prices, where the source names one."}
      - {name: collusive, data_type: boolean, description: "The source marks the tender as rigged."}

  - name: procurement__cells
    description: One row per granularity of opportunity cells, with the margins that the data allowed.
    data_tests:
      - grain: {arguments: {columns: [market, granularity]}}
    columns:
      - {name: market, data_type: varchar, description: "The market's name."}
      - {name: granularity, data_type: varchar, description: "coarse, medium or strict."}
      - {name: intended, data_type: varchar, description: "The margins that define it."}
      - {name: used, data_type: varchar, description: "The margins that have any value; empty if the market is one cell."}
      - {name: cells, data_type: integer, description: "Cells that hold an item."}
      - {name: items, data_type: bigint, description: "Tender-items in the market."}
      - {name: items_falling_back, data_type: bigint, description: "Those that lack an intended margin, and are pooled with the others that lack it."}

  - name: procurement__funnel
    description: One row per cleaning filter, from the rows read down to the entries.
    data_tests:
      - grain: {arguments: {columns: [market, position]}}
    columns:
      - {name: market, data_type: varchar, description: "The market's name."}
      - {name: position, data_type: integer, description: "The order in which filters apply."}
      - {name: filter, data_type: varchar, description: "The filter's name."}
      - {name: meaning, data_type: varchar, description: "What it removes."}
      - {name: rows_removed, data_type: bigint, description: "Rows that it removed."}
      - {name: rows_left, data_type: bigint, description: "Rows left after it."}
