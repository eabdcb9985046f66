models:
  - name: mev__auctions
    description: One row per delivered slot with bids, as the auction stood when the winning bid arrived.
    data_tests:
      - grain: {arguments: {columns: [day, slot]}}
    columns:
      - {name: day, data_type: date, description: "UTC day on which the slot starts."}
      - {name: slot, data_type: bigint, description: "Beacon-chain slot."}
      - {name: builder_pubkey, data_type: varchar, description: "The key that won."}
      - {name: operator, data_type: varchar, description: "The operator that won."}
      - {name: value_wei, data_type: "decimal(38,0)", description: "What the proposer was paid, in wei."}
      - {name: bid_offset_ms, data_type: bigint, description: "When the winning bid arrived, in milliseconds from the start of the slot. Where that is unknown, so are the rivals."}
      - {name: rivals, data_type: bigint, description: "Other operators that are known to have had a bid standing."}
      - {name: rival_operator, data_type: varchar, description: "The other operator with the best standing bid."}
      - {name: rival_value_wei, data_type: "decimal(38,0)", description: "That bid, in wei."}
      - {name: rival_offset_ms, data_type: bigint, description: "When that bid arrived."}
      - {name: margin_wei, data_type: "decimal(38,0)", description: "The winning bid less that bid. It is negative if the proposer passed over a better bid, as at a relay that it does not use."}
      - {name: margin_share, data_type: double, description: "The margin as a share of the winning bid."}
      - {name: cancellations, data_type: bigint, description: "Keys whose standing bid was below an earlier bid of theirs; null if the winning bid is all that is known to have stood."}
      - {name: cancelling_operators, data_type: "varchar[]", description: "The operators of those keys."}
      - {name: highest_cancelled_wei, data_type: "decimal(38,0)", description: "The highest of those earlier bids."}

  - name: mev__operator_shares
    description: One row per day and operator that won a delivered block.
    data_tests:
      - grain: {arguments: {columns: [day, operator]}}
    columns:
      - {name: day, data_type: date, description: "UTC day on which the slot starts."}
      - {name: operator, data_type: varchar, description: "The operator, as known on that day."}
      - {name: blocks, data_type: bigint, description: "Its delivered blocks."}
      - {name: share, data_type: double, description: "Its share of the day's delivered blocks."}
      - {name: value_wei, data_type: "decimal(38,0)", description: "What it paid proposers, in wei."}
      - {name: profit_blocks, data_type: bigint, description: "Its blocks whose profit is known."}
      - {name: profit_wei, data_type: "decimal(38,0)", description: "Its profit on those blocks, net of subsidies."}
      - {name: subsidy_wei, data_type: "decimal(38,0)", description: "What it lost on those that it won at a loss."}

  - name: mev__relay_shares
    description: One row per day and relay that delivered a canonical block.
    data_tests:
      - grain: {arguments: {columns: [day, relay]}}
    columns:
      - {name: day, data_type: date, description: "UTC day on which the slot starts."}
      - {name: relay, data_type: varchar, description: "The relay, under one name however its sources spell it."}
      - {name: blocks, data_type: bigint, description: "Canonical blocks that it delivered."}
      - {name: share, data_type: double, description: "Its share of the day's deliveries. A block counts once for each of its relays, so shares add up to 1."}
      - {name: sole_blocks, data_type: bigint, description: "Blocks that no other relay delivered."}

  - name: mev__operator_relays
    description: One row per day, operator and relay that delivered one of its blocks.
    data_tests:
      - grain: {arguments: {columns: [day, operator, relay]}}
    columns:
      - {name: day, data_type: date, description: "UTC day on which the slot starts."}
      - {name: operator, data_type: varchar, description: "The operator, as known on that day."}
      - {name: relay, data_type: varchar, description: "The relay, under one name however its sources spell it."}
      - {name: blocks, data_type: bigint, description: "The operator's blocks that this relay delivered."}
      - {name: sole_blocks, data_type: bigint, description: "Of those, the ones that no other relay delivered."}
      - {name: operator_blocks, data_type: bigint, description: "All the operator's delivered blocks of the day."}

  - name: mev__unrelayed_blocks
    description: One row per block that bears a known operator's extraData, and that no known relay delivered.
    data_tests:
      - grain: {arguments: {columns: [day, slot]}}
    columns:
      - {name: day, data_type: date, description: "UTC day on which the slot starts."}
      - {name: slot, data_type: bigint, description: "Beacon-chain slot."}
      - {name: block_hash, data_type: varchar, description: "Hash of the block."}
      - {name: operator, data_type: varchar, description: "The operator whose extraData it bears."}
