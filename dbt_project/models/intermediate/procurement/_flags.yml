models:
  - name: int_procurement__flag_ocds_contests
    description: One row per OCDS lot or whole tender that the flags look at.
    columns:
      - {name: contest, description: "Its number, below zero."}
  - name: int_procurement__flag_skipped_items
    description: The panel's tender-items that the flags take from OCDS instead, or that the settings leave out.
  - name: int_procurement__flag_contests
    description: One row per contest that the flags look at, whether from a table or from OCDS.
    columns:
      - &contest {name: contest, description: "The panel's item_id, or a number below zero for OCDS."}
      - {name: procedure, description: "The procurementMethodDetails, or a table's modality."}
      - {name: item_group, description: "A table's item group, or else the start of its item code."}
  - name: int_procurement__flag_firms
    description: One row per written id that identifies a firm.
    columns:
      - {name: label, description: "The firm's id after cleaning."}
      - &firm {name: firm, description: "The panel's firm_id, or a number below zero for a firm that is not in it."}
  - name: int_procurement__flag_ocds_bids
    description: One row per OCDS contest, bid and member of the bid.
    columns:
      - *firm
      - &joint {name: joint_bid, description: "The bid that it shares with other firms; null if it bid alone."}
      - &listed {name: is_listed, description: "The source lists the bid itself, and not only an award to the firm."}
  - name: int_procurement__flag_bids
    description: One row per contest, bid and member of the bid, whether from a table or from OCDS.
    columns:
      - *contest
      - *firm
      - *joint
      - *listed
      - {name: price, description: "The price of the whole bid, whatever its status."}
      - {name: is_valid, description: "The bid is listed, and is valid or has no status."}
      - {name: is_submitted, description: "The bid is listed and was not withdrawn."}
  - name: int_procurement__flag_priced_bids
    description: The submitted bids with a price, under procedures in which price decides.
  - name: int_procurement__flag_judged_bids
    description: All bids if the market gives the status of any, and otherwise none.
    columns:
      - {name: is_disqualified, description: "The bid was disqualified."}
  - name: int_procurement__flag_sole_wins
    description: One row per contest that one firm won, with one award and none pending.
    columns:
      - {name: winner, description: "That firm's number; null if the source names none."}
  - name: int_procurement__flag_gaps
    description: One row per contest that its lowest valid bid won alone, ahead of another.
    columns:
      - {name: runner_up, description: "The number of the firm with the next valid price."}
      - {name: value, description: "How far that price is above the winner's, as a share of the winner's."}
  - name: int_procurement__flag_periods
    description: One row per contest with a deadline.
    columns:
      - {name: opened_at, description: "Start of the period for bids."}
      - {name: deadline, description: "Its end."}
      - {name: winner_submitted_at, description: "When the last winning bid came in."}

  # Each flag has one row per subject that it can test.
  - name: int_procurement__r003_short_period
    description: Contests whose period for bids is known. It fires if that was short.
    columns:
      - &value {name: value, description: "What the flag measures, or 1 if it measures nothing."}
      - &raised {name: is_raised, description: "The flag fires."}
  - name: int_procurement__r018_single_bid
    description: Competitive contests whose number of tenderers is known. It fires if that is one.
    columns: [*value, *raised]
  - name: int_procurement__r024_close_price
    description: Contests with a gap between winner and runner-up. It fires if that is a low outlier.
    columns:
      - *raised
      - &fence {name: fence, description: "The value from which the flag fires."}
      - &firms {name: firms, description: "The numbers of the firms that share the flag if it fires."}
  - name: int_procurement__r025_frequent_losses
    description: Firms with valid bids. It fires on a busy one whose share of wins is a low outlier.
    columns: [*value, *raised, *fence]
  - name: int_procurement__r028_identical_prices
    description: Contests in which several firms have a price. It fires if different bidders have the same.
    columns: [*value, *raised, *firms]
  - name: int_procurement__r030_late_winner
    description: Contests with a deadline and a dated winning bid. It fires if that bid was late.
    columns: [*value, *raised, *firms]
  - name: int_procurement__r035_others_disqualified
    description: Awarded contests with listed bids. It fires if the winner's rivals were all disqualified.
    columns: [*value, *raised, *firms]
  - name: int_procurement__r036_lowest_disqualified
    description: Awarded contests with a valid price. It fires if the lowest bid was disqualified.
    columns: [*value, *raised]
  - name: int_procurement__r038_many_disqualified
    description: Firms and buyers with enough bids. It fires if their share of disqualified ones is a high outlier.
    columns: [*value, *raised, *fence]
  - name: int_procurement__r048_varied_supplier
    description: Firms that won enough tenders with item codes. It fires if their number of groups is a high outlier.
    columns: [*value, *raised, *fence]
  - name: int_procurement__r058_heavy_discount
    description: Contests with a gap between winner and runner-up. It fires if that is a high outlier.
    columns: [*raised, *fence, *firms]

  - name: int_procurement__flag_checks
    description: One row per flag raised, and one per flag and kind of subject for all that passed.
    columns:
      - {name: flag, description: "The flag's code."}
      - {name: subject_kind, description: "tender, firm or buyer."}
      - {name: raised, description: "The subject, its value and the firms that share the flag; null for those that passed."}
      - {name: subjects, description: "How many subjects the row stands for."}
      - *fence
