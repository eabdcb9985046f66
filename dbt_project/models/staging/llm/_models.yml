models:
  - name: stg_llm__replies
    description: >
      One row per distinct reply, with its agent and its model's developer. Unless the input names one,
      the developer is what stands before a slash in the model's name, or else its first word.
    columns:
      - {name: developer, description: "Who made the model, in one spelling for the whole market."}
      - {name: agent, description: "One model deployed under one prompt, written as model | prompt."}
