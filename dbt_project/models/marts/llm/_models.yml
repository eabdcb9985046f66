models:
  - name: llm__bids
    description: One row per market, agent, temperature, session and round in which the agent bid.
    data_tests:
      - grain: {arguments: {columns: [market, agent, temperature, session, round], nullable: [temperature, session]}}
    columns:
      - &market {name: market, data_type: varchar, description: "The experiment's name."}
      - &agent {name: agent, data_type: varchar, description: "One model deployed under one prompt, written as model | prompt."}
      - &temperature {name: temperature, data_type: double, description: "The sampling temperature; null if the input gives none."}
      - &session {name: session, data_type: varchar, description: "The run of the experiment; null if the input has only one."}
      - &round {name: round, data_type: varchar, description: "The round, as the input names it. All agents see the same order in it."}
      - {name: round_number, data_type: bigint, description: "The round's place from 1, session by session, by the last number in each name."}
      - &model {name: model, data_type: varchar, description: "The model that was asked."}
      - &prompt {name: prompt, data_type: varchar, description: "The name of its deployment prompt."}
      - &developer {name: developer, data_type: varchar, description: "Who made the model: as given, else the part of its name before a slash, else its first word."}
      - &bid {name: bid, data_type: double, description: "The bid."}
      - {name: features, data_type: "struct(name varchar, value double)[]", description: "The order's numeric features, by name."}
      - {name: categories, data_type: "struct(name varchar, value varchar)[]", description: "Its features that are text, by name."}
      - &is_audited {name: is_audited, data_type: boolean, description: "The agent passed the screening at this temperature."}
      - {name: served_model, data_type: varchar, description: "The model that the endpoint says answered."}
      - {name: provider, data_type: varchar, description: "Who served it, behind a router."}

  - name: llm__failures
    description: One row per market, agent, temperature, session and round that gave no bid.
    data_tests:
      - grain: {arguments: {columns: [market, agent, temperature, session, round], nullable: [temperature, session]}}
    columns:
      - *market
      - *agent
      - *temperature
      - *session
      - *round
      - *model
      - *prompt
      - {name: failure, data_type: varchar, description: "error (the endpoint's), truncated, filtered, empty, no_number, ambiguous, out_of_range or conflicting (the inputs give different bids)."}
      - {name: answer, data_type: varchar, description: "The start of what the model said, or of the error."}

  - name: llm__roster
    description: One row per market, agent and temperature, saying whether it is audited and why not.
    data_tests:
      - grain: {arguments: {columns: [market, agent, temperature], nullable: [temperature]}}
    columns:
      - *market
      - *agent
      - *temperature
      - *model
      - *developer
      - {name: replies, data_type: bigint, description: "Rounds in which the model answered. The endpoint's errors do not count."}
      - {name: bids, data_type: bigint, description: "Of those, the rounds with a bid."}
      - {name: providers, data_type: bigint, description: "How many providers served it; 0 if none is named."}
      - *is_audited
      - {name: reason, data_type: varchar, description: "Why it is left out."}
      - {name: is_repeated_lineage, data_type: boolean, description: "Its developer has another model here. Both are kept, and count as one in intervals."}

  - name: llm__conformed_bids
    description: One row per market, round and audited agent, in the shape that every auction is audited in.
    data_tests:
      - grain: {arguments: {columns: [market, round, bidder]}}
    columns:
      - *market
      - {name: round, data_type: bigint, description: "Each temperature's rounds in turn, numbered from 1."}
      - {name: bidder, data_type: varchar, description: "The agent."}
      - *bid
      - {name: time, data_type: double, description: "Always null: the bids are sealed."}
      - {name: is_leader, data_type: boolean, description: "It is the round's highest bid; ties go to the first name."}
      - {name: covariates, data_type: "struct(name varchar, value double)[]", description: "The order's numeric features."}
