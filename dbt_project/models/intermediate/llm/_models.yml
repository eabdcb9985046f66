models:
  - name: int_llm__calls
    description: >
      One row per market, agent, temperature and round, with its outcome. An answer outranks the errors that
      came before it, and answers that disagree are a failure.
