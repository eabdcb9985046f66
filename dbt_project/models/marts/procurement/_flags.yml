models:
  - name: procurement__flags
    description: One row per red flag raised, with the panel's numbers. audits.red_flags shows the same without them.
    data_tests:
      - grain: {arguments: {columns: [market, flag, subject_kind, subject, item], nullable: [item]}}
    columns:
      - {name: market, data_type: varchar, description: "The market's name."}
      - {name: flag, data_type: varchar, description: "The flag's code, such as R024."}
      - {name: subject_kind, data_type: varchar, description: "tender, firm or buyer."}
      - {name: subject, data_type: varchar, description: "The id of the tender, firm or buyer."}
      - {name: item, data_type: varchar, description: "The tender's item or lot; null for a whole tender, a firm or a buyer."}
      - {name: value, data_type: double, description: "What the flag measured, as Cardinal gives it."}
      - {name: tenders, data_type: integer, description: "For a firm that shares the flag of tenders: in how many tender-items."}
      - {name: item_id, data_type: integer, description: "The tender-item's number; null if it is not in the panel."}
      - {name: firm_id, data_type: integer, description: "The firm's number; null if it is not in the panel."}

  - name: procurement__flag_rates
    description: One row per red flag and kind of subject that it could test. A flag whose input is absent has none.
    data_tests:
      - grain: {arguments: {columns: [market, flag, subject_kind]}}
    columns:
      - {name: market, data_type: varchar, description: "The market's name."}
      - {name: flag, data_type: varchar, description: "The flag's code, such as R024."}
      - {name: subject_kind, data_type: varchar, description: "tender (an item or lot), firm or buyer."}
      - {name: tested, data_type: bigint, description: "Subjects that have what the flag needs."}
      - {name: raised, data_type: bigint, description: "Those on which it fired."}
      - {name: fence, data_type: double, description: "The value from which it fires, for a flag of outliers."}
