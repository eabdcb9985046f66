models:
  - name: mev__panel
    description: One row per slot and key, holding its highest positive bid up to the cut-off.
    data_tests:
      - grain: {arguments: {columns: [day, slot, builder_pubkey]}}
    columns:
      - {name: day, data_type: date, description: "UTC day on which the slot starts."}
      - {name: slot, data_type: bigint, description: "Beacon-chain slot."}
      - {name: builder_pubkey, data_type: varchar, description: "The builder's key."}
      - {name: value_wei, data_type: "decimal(38,0)", description: "The bid, in wei."}
      - {name: slot_offset_ms, data_type: bigint, description: "Its earliest receipt, in milliseconds from the start of the slot."}
      - {name: clock, data_type: varchar, description: "What timed that receipt: relay, stream or collector."}
      - {name: relay, data_type: varchar, description: "The relay of that receipt."}
      - {name: feed, data_type: varchar, description: "The feed that the bid came from."}

  - name: mev__standing_bids
    description: One row per delivered slot and key that had a bid standing when the winning bid arrived.
    data_tests:
      - grain: {arguments: {columns: [day, slot, builder_pubkey]}}
    columns:
      - {name: day, data_type: date, description: "UTC day on which the slot starts."}
      - {name: slot, data_type: bigint, description: "Beacon-chain slot."}
      - {name: builder_pubkey, data_type: varchar, description: "The builder's key."}
      - {name: value_wei, data_type: "decimal(38,0)", description: "Its latest bid, at the relay where that was best; for the winner, what it paid."}
      - {name: slot_offset_ms, data_type: bigint, description: "When that bid arrived, in milliseconds from the start of the slot."}
      - {name: cancelled_wei, data_type: "decimal(38,0)", description: "The highest of its earlier bids, if it had since lowered that."}
      - {name: is_winner, data_type: boolean, description: "Its bid won the slot."}

  - name: mev__conformed_bids
    description: One row per slot and key, which is the panel in the shape that every auction is audited in.
    data_tests:
      - grain: {arguments: {columns: [day, round, bidder]}}
    columns:
      - {name: day, data_type: date, description: "UTC day on which the slot starts."}
      - {name: round, data_type: bigint, description: "The slot."}
      - {name: bidder, data_type: varchar, description: "The builder's key."}
      - {name: bid, data_type: double, description: "The panel bid, in ETH."}
      - {name: time, data_type: double, description: "Its earliest receipt, in milliseconds from the start of the slot."}
      - {name: clock, data_type: varchar, description: "Times can be compared where this is the same."}
      - {name: is_leader, data_type: boolean, description: "Its key had the best bid standing when the winning bid arrived; ties go to the winner. In a slot with no known winner, as is_highest."}
      - {name: is_highest, data_type: boolean, description: "It is the slot's highest bid; ties go to the earliest, then the lowest key."}
      - {name: feed, data_type: varchar, description: "The feed that the bid came from."}

  - name: mev__pair_timing
    description: One row per day and pair of keys that met, with counts that add up over days.
    data_tests:
      - grain: {arguments: {columns: [day, bidder_a, bidder_b]}}
    columns:
      - {name: day, data_type: date, description: "UTC day on which the slot starts."}
      - {name: bidder_a, data_type: varchar, description: "The lower key."}
      - {name: bidder_b, data_type: varchar, description: "The higher key."}
      - {name: shared_rounds, data_type: bigint, description: "Slots in which both have a panel bid."}
      - {name: timed_rounds, data_type: bigint, description: "Of those, the slots in which one clock timed both."}
      - {name: within_0s, data_type: bigint, description: "Timed slots in which the two bids are at most 0 s apart."}
      - {name: within_1s, data_type: bigint, description: "Timed slots in which the two bids are at most 1 s apart."}
      - {name: within_2s, data_type: bigint, description: "Timed slots in which the two bids are at most 2 s apart."}
      - {name: within_4s, data_type: bigint, description: "Timed slots in which the two bids are at most 4 s apart."}
      - {name: leapfrog_rounds, data_type: bigint, description: "Slots in which one took the top of the book directly from the other."}

  - name: mev__duplicate_bids
    description: One row per sighting that repeats an earlier one, and is left out of mev.bids.
    data_tests:
      - grain: {arguments: {columns: [day, input_id, line]}}
    columns:
      - {name: day, data_type: date, description: "UTC day on which the slot starts."}
      - {name: input_id, data_type: varchar, description: "The input that holds the repeat."}
      - {name: line, data_type: bigint, description: "Its line in that input."}
