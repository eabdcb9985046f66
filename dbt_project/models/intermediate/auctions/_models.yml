models:
  - name: int_auctions__rounds
    description: >
      One row per market and round, numbered by time if every round has one, else by name with 2 before 10.
    columns:
      - {name: round_number, description: "The round's place from 1."}
      - {name: is_in_known_order, description: "Every round of the market has a time, or every name is a whole number."}
