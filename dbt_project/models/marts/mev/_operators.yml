models:
  - name: mev__key_evidence
    description: One row per day, key and token that could tie it to another key.
    data_tests:
      - grain: {arguments: {columns: [day, builder_pubkey, kind, token]}}
    columns:
      - {name: day, data_type: date, description: "UTC day on which the slot starts."}
      - {name: builder_pubkey, data_type: varchar, description: "The builder's key."}
      - {name: kind, data_type: varchar, description: "extra_data, coinbase, shared_block, or seen (the key bid or won that day)."}
      - {name: token, data_type: varchar, description: "The extraData, the address, or the other key."}
      - {name: sightings, data_type: bigint, description: "How often it was seen that day."}

  - name: mev__operator_links
    description: One row per day and link seen so far. Keys that share an applied token are one operator.
    data_tests:
      - grain: {arguments: {columns: [day, builder_pubkey, kind, token]}}
    columns:
      - {name: day, data_type: date, description: "The day up to which evidence is counted."}
      - {name: builder_pubkey, data_type: varchar, description: "The builder's key."}
      - {name: kind, data_type: varchar, description: "extra_data, coinbase or shared_block."}
      - {name: token, data_type: varchar, description: "The extraData, the address, or the other key."}
      - {name: operator, data_type: varchar, description: "The key's operator."}
      - {name: token_operator, data_type: varchar, description: "The operator that the token belongs to."}
      - {name: is_applied, data_type: boolean, description: "False for a conflict: it would join two operators on too little evidence, or against the labels."}
      - {name: first_seen, data_type: date, description: "The first day with this evidence."}
      - {name: last_seen, data_type: date, description: "The latest day with this evidence."}
      - {name: sightings, data_type: bigint, description: "How often it has been seen."}

  - name: mev__operator_history
    description: One row per day and key seen so far, with its operator as known on that day.
    data_tests:
      - grain: {arguments: {columns: [day, builder_pubkey]}}
    columns:
      - {name: day, data_type: date, description: "The day up to which evidence is counted."}
      - {name: builder_pubkey, data_type: varchar, description: "The builder's key."}
      - {name: operator, data_type: varchar, description: "Its label, else the first name that its operator signed blocks with, else that operator's first key."}
      - {name: label, data_type: varchar, description: "The name that the user's labels give this key on that day; null for a catch-all such as unknown."}
      - {name: evidence, data_type: "varchar[]", description: "The applied links of this key; mev.operator_links has their dates."}
      - {name: has_conflict, data_type: boolean, description: "One of its links was not applied, or the labels give it two names."}
      - {name: first_seen, data_type: date, description: "The first day on which the key bid or won."}
      - {name: last_seen, data_type: date, description: "The latest day on which the key bid or won."}

  - name: mev__operator_map
    description: One row per day and key seen in its trailing window, as the audits read it.
    data_tests:
      - grain: {arguments: {columns: [day, bidder]}}
    columns:
      - {name: day, data_type: date, description: "The day up to which evidence is counted."}
      - {name: bidder, data_type: varchar, description: "The builder's key."}
      - {name: operator, data_type: varchar, description: "Its operator."}
      - {name: is_identified, data_type: boolean, description: "It has a label or an applied link."}
      - {name: is_labelled, data_type: boolean, description: "The user's labels name it."}
      - {name: has_conflict, data_type: boolean, description: "One of its links was not applied, or the labels give it two names."}
