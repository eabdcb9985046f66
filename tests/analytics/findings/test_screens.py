import numpy as np
import polars as pl
import pytest

from analytics.audits.procurement.screens import SCREENS
from analytics.findings.results import Result, Results
from analytics.findings.screens import sentences
from bidaudit.demo import SEED
from bidaudit.demo.procurement import write
from tests.support.procurement import frames_of, run


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    files = write(tmp_path_factory.mktemp("demo"), np.random.default_rng(SEED))
    return {file.kind: pl.read_csv(file.path, try_parse_dates=True) for file in files}


def said(**files):
    findings, _ = run(SCREENS, frames_of(**files))
    rows = (Result("any", period_start=None, period_end=None, **vars(row)) for row in findings.values())
    return sentences(Results("simulated", tuple(rows)))


def test_the_demo_has_a_hollow_screen_and_a_real_one(demo):
    market, built_in, hollow, real = said(**demo)
    assert "(a convicted firm; 9 bid here)" in market
    assert built_in.startswith("Screen frequent_loser: no signal beyond opportunity.")
    assert hollow.startswith("Screen hollow: no signal beyond opportunity.")
    assert "would have shown 4 times in 5" in hollow
    assert real.startswith("Screen real: signal beyond opportunity.")
    assert "(p < 0.001)" in real


def test_without_anchors_no_screen_is_cleared(demo):
    _, refusal, volume = said(tenders=demo["tenders"], scores=demo["scores"])
    assert refusal.startswith("No screen can be judged yet: there are no anchors")
    assert "bidding often would score an AUC of about 0.7" in volume


def test_a_screen_says_how_few_firms_it_covers(demo):
    scores = demo["scores"].select(
        "firm",
        **{name: pl.when(pl.int_range(pl.len()) < n).then("real") for name, n in (("few", 8), ("half", 500))},
    )
    _, few, _, half = said(**demo | {"scores": scores})
    assert few.startswith("Screen few: too little data for a conclusion, since")
    assert "candidates that it covers" in half
