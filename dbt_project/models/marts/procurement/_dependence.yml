models:
  - name: procurement__conformed_bids
    description: One row per priced entry, in the shape that every auction is audited in.
    data_tests:
      - grain: {arguments: {columns: [market, round, bidder]}}
    columns:
      - {name: market, data_type: varchar, description: "The market's name."}
      - {name: round, data_type: bigint, description: "The tender-item, numbered from 1 in order of date."}
      - {name: order_key, data_type: bigint, description: "The tender's date, in days from 1970; null if it has none."}
      - {name: bidder, data_type: varchar, description: "The firm's id."}
      - {name: bid, data_type: double, description: "The firm's lowest price."}
      - {name: time, data_type: double, description: "When it bid, in milliseconds. No layout of tenders gives it."}
      - {name: is_leader, data_type: boolean, description: "It is the round's best bid; ties go to a winner, then to the lowest id."}
      - {name: won, data_type: boolean, description: "The firm is recorded as a winner of the item."}
      - {name: is_independent, data_type: boolean, description: "The item has its tender's most priced bids, so it stands for that tender in correlations."}
      - {name: reference_price, data_type: double, description: "The buyer's estimate."}
      - {name: item_group_id, data_type: integer, description: "The product group, numbered from 0."}
      - {name: item_code_id, data_type: integer, description: "The catalogue code, numbered from 0."}
      - {name: buyer_id, data_type: integer, description: "The buyer, numbered from 0."}
      - {name: covariates, data_type: "struct(name varchar, value double)[]", description: "The input's own numeric columns, by name."}

  - name: procurement__awards
    description: One row per firm that won anything, with how much.
    data_tests:
      - grain: {arguments: {columns: [market, bidder]}}
    columns:
      - {name: market, data_type: varchar, description: "The market's name."}
      - {name: bidder, data_type: varchar, description: "The firm's id."}
      - {name: awards, data_type: double, description: "Tender-items won. One with several winners is shared equally."}
      - {name: priced_awards, data_type: double, description: "Those of them that have a price."}
      - {name: awarded_value, data_type: double, description: "The sum of its winning prices. A consortium's is shared equally."}

  - name: procurement__pair_timing
    description: One row per pair of firms whose bids were timed in the same round.
    data_tests:
      - grain: {arguments: {columns: [market, bidder_a, bidder_b]}}
    columns:
      - {name: market, data_type: varchar, description: "The market's name."}
      - {name: bidder_a, data_type: varchar, description: "The lower id."}
      - {name: bidder_b, data_type: varchar, description: "The higher id."}
      - {name: shared_rounds, data_type: bigint, description: "Rounds in which both bid."}
      - {name: timed_rounds, data_type: bigint, description: "Of those, the rounds in which both were timed."}
      - {name: within_0s, data_type: bigint, description: "Timed rounds in which the two bids are at most 0 s apart."}
      - {name: within_1s, data_type: bigint, description: "Timed rounds in which the two bids are at most 1 s apart."}
      - {name: within_2s, data_type: bigint, description: "Timed rounds in which the two bids are at most 2 s apart."}
      - {name: within_4s, data_type: bigint, description: "Timed rounds in which the two bids are at most 4 s apart."}
      - {name: leapfrog_rounds, data_type: bigint, description: "Null, since a tender has no book to take the top of."}

  - name: procurement__operator_map
    description: One row per firm, and who runs it according to the labels.
    data_tests:
      - grain: {arguments: {columns: [market, bidder]}}
    columns:
      - {name: market, data_type: varchar, description: "The market's name."}
      - {name: bidder, data_type: varchar, description: "The firm's id."}
      - {name: operator, data_type: varchar, description: "Its label, or else its own id."}
      - {name: is_identified, data_type: boolean, description: "Its operator is known."}
      - {name: is_labelled, data_type: boolean, description: "The user labelled it."}
      - {name: has_conflict, data_type: boolean, description: "The labels give it two operators, so neither is applied."}
