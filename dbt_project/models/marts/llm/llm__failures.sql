select market, agent, temperature, session, round, model, prompt, failure, answer
from {{ ref('int_llm__calls') }}
where bid is null
