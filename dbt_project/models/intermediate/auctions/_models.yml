models:
  - name: int_auctions__rounds
    description: >
      One row per market and round, numbered by time if every round has one, else by name with 2 before 10.
