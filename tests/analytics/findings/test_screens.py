import numpy as np
import pytest

from analytics.audits.procurement.conclusion import VERDICTS
from analytics.audits.procurement.discrimination import RAW_RANKING, THRESHOLDS
from analytics.audits.procurement.overcrediting import VOLUME
from analytics.audits.procurement.population import POPULATION
from analytics.findings.screens import sentences
from analytics.simulate.procurement import simulate_market
from tests.support.procurement import frames_of, results_of


@pytest.fixture(scope="module")
def files():
    tenders, anchors, scores = simulate_market(np.random.default_rng(0))
    return {
        "tenders": tenders,
        "anchors": anchors,
        "scores": scores.select("firm", "real", hollow="exposure"),
    }


def said(**files):
    return sentences(results_of((*VERDICTS, POPULATION, THRESHOLDS, VOLUME, RAW_RANKING), frames_of(**files)))


def test_each_screen_gets_two_verdicts_beside_the_busiest_firms(files):
    market, by_volume, built_in, _, hollow, _, real = said(**files)
    assert "(convicted firms; 12 bid here)" in market
    assert "it ranks as the busiest firms do" in by_volume
    assert built_in.startswith("Screen frequent_loser: no signal beyond opportunity")
    assert hollow.startswith("Screen hollow: no signal beyond opportunity")
    assert "would have shown 4 times in 5" in hollow and "% of the firms and clears none" in hollow
    assert real.startswith("Screen real: signal beyond opportunity")
    assert "(p < 0.001). That shows a resemblance, not conduct" in real
    assert all("where the busiest firms score" in verdict for verdict in (built_in, hollow, real))


def test_without_anchors_no_screen_is_cleared(files):
    _, refusal, volume = said(**files | {"anchors": None})
    assert refusal.startswith("No screen can be judged yet: there are no anchors")
    assert "bidding often would score an AUC of about 0." in volume


def test_a_screen_of_few_firms_gets_no_verdict(files):
    *_, convicted, company = said(**files | {"scores": files["scores"].head(8).select("firm", "real")})
    assert convicted.startswith("Screen real: too little data to tell whether it finds the convicted firms,")
    assert company.startswith(
        "Screen real: too little data to tell whether it finds the convicted firms' company"
    )
