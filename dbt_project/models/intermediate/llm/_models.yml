models:
  - name: int_llm__calls
    description: >
      One row per market, agent, temperature, session and round, with its outcome. An answer outranks the errors that
      came before it, and answers that disagree are a failure.
    columns:
      - {name: bid, description: "The bid; null after a failure, or where answers disagree."}
      - {name: failure, description: "Why there is no bid, which is conflicting where answers disagree."}
      - {name: round_number, description: "The round's place from 1, session by session, by the last number in each name."}
