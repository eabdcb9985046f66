unit_tests:
  - name: llm_answers_outrank_errors_and_must_agree
    model: int_llm__calls
    given:
      - input: ref('stg_llm__replies')
        format: csv
        rows: |
          market,agent,round,bid,failure
          m,a,r10,,error
          m,a,r10,7,
          m,a,r9,,error
          m,a,r9,,truncated
          m,a,r11,1,
          m,a,r11,2,
    expect:
      format: csv
      rows: |
        round,round_number,bid,failure
        r9,1,,truncated
        r10,2,7,
        r11,3,,conflicting

  - name: llm_developers_are_given_or_read_from_the_name
    model: stg_llm__replies
    given:
      - input: source('raw', 'llm_bids')
        format: csv
        rows: |
          market,model,developer
          m,google/gemma-3,
          m,gemini-pro,Google
          m,GPT-4o,
          m,gpt-4,
    expect:
      format: csv
      rows: |
        model,developer
        google/gemma-3,Google
        gemini-pro,Google
        GPT-4o,gpt
        gpt-4,gpt
