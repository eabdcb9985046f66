import numpy as np
import polars as pl
import pytest

from analytics.audits.llm import AUDITORS, COUPLING, ROSTER, TEMPERATURE
from analytics.findings.llm import sentences
from analytics.findings.results import Result, Results
from analytics.simulate.agents import FEATURES, Design, simulate_agents
from tests.support.agents import run

FALLING, NONE = {0: 0.6, 1: 0.0}, {0: 0.0, 1: 0.0}


def told(table):
    findings = run([ROSTER, AUDITORS, COUPLING, TEMPERATURE], table).values()
    rows = (Result("any", period_start=None, period_end=None, **vars(finding)) for finding in findings)
    return " ".join(sentences(Results("m", tuple(rows))))


@pytest.mark.parametrize(
    ("coupling", "change", "phrases"),
    [
        (FALLING, lambda t: t, ["more alike", "not proof of conduct", "falls", "24 deployments of 8 models"]),
        (NONE, lambda t: t, ["within chance", "no clear trend"]),
        (FALLING, lambda t: t.with_columns(developer=pl.lit("one")), ["may be chance", "one developer"]),
        (FALLING, lambda t: t.filter(developer="developer-01"), ["cannot be compared"]),
        (FALLING, lambda t: t.filter(temperature=0), ["could not be tested"]),
        (FALLING, lambda t: t.filter(pl.col("round") < 40), ["could not be audited", "share 56 rounds"]),
        (FALLING, lambda t: t.drop(FEATURES), ["common response"]),
    ],
)
def test_the_sentences_say_what_was_found_and_what_was_not(coupling, change, phrases):
    text = told(change(simulate_agents(np.random.default_rng(1), Design(8, 8, coupling=coupling))))
    assert [phrase for phrase in phrases if phrase not in text] == [] and "None" not in text
