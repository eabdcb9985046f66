from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from sklearn.metrics import roc_auc_score

from analytics.audits.procurement.conclusion import VERDICTS
from analytics.audits.procurement.screens import SCREENS
from analytics.screening.inflation import volume_only_auc
from analytics.simulate.procurement import SMALL, simulate_market
from tests.support.procurement import frames_of, read_brazil_items, read_japan, run
from warehouse.tables.screens import TABLES

pytestmark = pytest.mark.filterwarnings("error")
BUILT_IN = "frequent_loser"
BATTERY = (*VERDICTS, *SCREENS)


@pytest.fixture(scope="module")
def market():
    tenders, anchors, scores = simulate_market(np.random.default_rng(0), SMALL)
    partial = pl.when(pl.int_range(pl.len()) % 2 == 0).then("real")
    return tenders, anchors, scores.select("firm", "real", hollow="exposure", partial=partial)


@pytest.fixture(scope="module")
def audited(market):
    return run(BATTERY, frames_of(*market))


def values(findings, subject, *metrics, variant="default"):
    return [findings[metric, variant, subject].value for metric in metrics]


def test_japan_gives_the_independently_computed_values(real_data):
    findings, _ = run(BATTERY, frames_of(*read_japan(real_data)))
    counts = values(findings, None, "firms", "anchors", "candidates", "cobidders", "exposed_firms")
    assert counts == [1665, 145, 916, 398, 665]
    figures = values(findings, BUILT_IN, "raw_auc", "average_precision", "within_stratum_auc", "conclusion")
    assert figures == pytest.approx([0.829255, 0.729360, 0.528189, 0], abs=1e-6)
    assert values(findings, None, "volume_only_auc") == pytest.approx([0.8006], abs=1e-4)
    assert findings["placebo_auc", "high_volume_winners", BUILT_IN].status == "too_few"


def test_brazil_without_anchors_gives_the_volume_only_auc_over_base_rates(real_data):
    findings, tables = run(BATTERY, frames := frames_of(read_brazil_items(real_data)))
    metrics = ("firms", "always_losers", "frequent_loser_threshold", "frequent_losers", "participation_cv")
    assert values(findings, None, *metrics) == pytest.approx([1852, 1164, 11, 215, 2.40], abs=0.005)
    assert values(findings, None, *metrics[1:4], variant="with_unawarded") == [1193, 11, 227]
    by_rate = [
        findings["volume_only_auc", f"base_rate={rate}", None].value for rate in (0.005, 0.1, 0.2, 0.5)
    ]

    def by_volume(firms):
        counts = frames["firms"].filter(firms)["tenders_count"].to_numpy()
        return [volume_only_auc(counts, rate) for rate in (0.005, 0.1, 0.2, 0.5)]

    # The independent values count the firms that bid only where nothing was awarded, too.
    assert by_volume(pl.col("wins") == 0) == pytest.approx([0.853, 0.850, 0.847, 0.834], abs=0.001)
    assert by_rate == pytest.approx(by_volume(pl.col("is_always_loser")))
    assert findings["conclusion", "default", BUILT_IN].status == "missing_input"
    assert tables["audits.firms"]["is_cobidder"].is_null().all()


def test_the_real_screen_is_told_from_the_hollow_one_that_scores_higher(audited):
    findings, _ = audited
    hollow, real = (values(findings, name, "raw_auc", "conclusion") for name in ("hollow", "real"))
    assert hollow[0] > real[0]
    assert (hollow[1], real[1]) == (0, 1)
    for metric in ("nested_increment", "matched_permutation", "placebo_auc", "repeat_contact_increment"):
        assert findings[metric, "default", "real"].p_value < 0.01
    assert values(findings, "real", "cem_auc", "granularity_auc") == pytest.approx([0.7, 0.7], abs=0.05)
    assert values(findings, "real", "cem_flag_gap") > [0.1]


def test_the_papers_nulls_leave_mere_volume_alone(audited):
    findings, _ = audited
    for metric in ("nested_increment", "matched_permutation", "exposure_permutation", "placebo_auc"):
        assert findings[metric, "default", BUILT_IN].p_value > 0.05
    assert values(findings, BUILT_IN, "cem_auc", "inflation") == pytest.approx([0.5, 0.2], abs=0.05)
    assert findings["cem_auc", "unweighted", BUILT_IN].value > 0.6


def test_every_screen_gets_the_whole_battery(audited):
    findings, _ = audited
    asked = [{key[:2] for key in findings if key[2] == name} for name in (BUILT_IN, "real", "partial")]
    assert asked[0] == asked[1] == asked[2]
    assert {finding.status for finding in findings.values()} == {"ok"}
    assert {(metric, "default", subject) for metric, _, subject in findings} <= set(findings)
    assert findings["raw_auc", "default", "partial"].n == pytest.approx(SMALL.losers / 2, abs=30)


def test_power_rises_from_the_size_and_reports_the_auc_it_reached(audited):
    findings, _ = audited
    variants = ("auc=0.52", "auc=0.55", "default", "auc=0.7")
    power, reached = np.array(
        [values(findings, "hollow", "test_power", "realised_auc", variant=v) for v in variants]
    ).T
    assert (
        values(findings, "hollow", "within_stratum_auc") < reached[0] < reached[1] < reached[2] < reached[3]
    )
    assert power[0] < power[1] < power[2] < power[3] == pytest.approx(1, abs=0.01)
    assert values(findings, "hollow", "test_size")[0] <= 0.11


def test_the_detail_tables_bear_out_the_findings(audited):
    findings, tables = audited
    declared = {table.name: {column.name for column in table.columns[3:]} for table in TABLES}
    assert {name: set(rows.columns) for name, rows in tables.items()} == declared

    candidates = tables["audits.firms"].filter("is_candidate")
    assert (candidates["is_cobidder"] == (candidates["shared_items"] > 0)).all()
    assert (candidates["rank"] == candidates["tenders_count"].rank("min", descending=True)).all()
    flagged = roc_auc_score(candidates["is_cobidder"], candidates["is_frequent_loser"])
    assert values(findings, BUILT_IN, "flag_auc") == pytest.approx([flagged])
    repeated = roc_auc_score(candidates["shared_items"] >= 2, candidates["tenders_count"])
    assert values(findings, BUILT_IN, "repeat_contact_auc") == pytest.approx([repeated])

    ranks = tables["audits.screen_ranks"].filter(screen="partial")
    ranked = roc_auc_score(ranks["is_cobidder"], -ranks["rank"])
    assert values(findings, "partial", "raw_auc") == pytest.approx([ranked])

    within = findings["within_stratum_auc", "default", "hollow"]
    null = tables["audits.screen_nulls"].filter(screen="hollow")["auc"]
    assert ((null >= within.value).sum() + 1) / 2_000 == pytest.approx(within.p_value, abs=0.001)

    place = tables["audits.inflation_surface"].filter("is_market").select("cv", "base_rate", "raw_auc")
    assert list(place.row(0)) == values(findings, None, "participation_cv", "base_rate", "surface_auc")


def test_a_stratum_or_a_dropped_case_equals_the_same_cut_made_beforehand(market, audited):
    (tenders, anchors, _), (findings, tables) = market, audited
    invited = tenders.filter(modality="invitation")["firm"].implode()
    firms = tables["audits.firms"].filter("is_candidate", pl.col("firm").is_in(invited))
    expected = roc_auc_score(firms["is_cobidder"], firms["tenders_count"])
    assert findings["modality_auc", "modality=invitation", BUILT_IN].value == pytest.approx(expected)

    rest, _ = run(BATTERY, frames_of(tenders, anchors.filter(pl.col("case") != "case-2")))
    without = values(
        findings, BUILT_IN, "case_exclusion_auc", "case_exclusion_within_auc", variant="without=case-2"
    )
    assert without == pytest.approx(values(rest, BUILT_IN, "raw_auc", "within_stratum_auc"))


def test_neither_row_order_nor_other_screens_change_a_screens_findings(market, audited):
    tenders, anchors, scores = market
    findings, tables = run(
        BATTERY, frames_of(tenders.reverse(), anchors.reverse(), scores["firm", "real"].reverse())
    )
    assert findings == {key: row for key, row in audited[0].items() if key[2] not in ("hollow", "partial")}
    assert_frame_equal(tables["audits.firms"], audited[1]["audits.firms"])


def anchors_everywhere(tenders, anchors):
    everywhere = tenders.unique("tender").with_columns(firm=pl.lit(anchors["firm"][0]), won=False)
    return pl.concat([tenders, everywhere]), anchors


@pytest.mark.parametrize(
    ("damage", "status", "reason"),
    [
        (lambda t, a: (t, None), "missing_input", "add anchors"),
        (
            lambda t, a: (t, a.with_columns(firm=pl.lit("unknown"))),
            "missing_input",
            "none of the anchors bid",
        ),
        (anchors_everywhere, "too_few", "that are not"),
        (lambda t, a: (t.with_columns(tender=pl.int_range(pl.len())), a), "too_few", "0 of"),
        (lambda t, a: (t.with_columns(won=True), a), "too_few", "0 of 0"),
        (lambda t, a: (t.head(1), t.head(1).select("firm")), "too_few", "0 of 0"),
        (
            lambda t, a: (t.with_columns(buyer="tender"), a),
            "too_few",
            "",
        ),
    ],
)
def test_a_degenerate_market_gets_a_reason_and_no_conclusion(damage, status, reason):
    small = replace(SMALL, losers=200, regulars=40, anchors=4, tenders=400, buyers=2, groups=2)
    findings, _ = run(BATTERY, frames_of(*damage(*simulate_market(np.random.default_rng(0), small)[:2])))
    conclusion = findings["conclusion", "default", BUILT_IN]
    assert (conclusion.status, conclusion.value) == (status, None)
    assert reason in conclusion.reason


def test_odd_scores_are_ranked_or_refused_without_harm_to_the_others(market):
    tenders, anchors, scores = market
    scores = scores.select(
        "firm",
        constant=pl.lit(1.0),
        huge=pl.col("real") * 1e300,
        few=pl.when(pl.int_range(pl.len()) < 6).then("real"),
        undefined=pl.lit(float("nan")),
    )
    findings, _ = run(BATTERY, frames_of(tenders, anchors, scores))
    assert values(findings, "constant", "raw_auc", "nested_increment", "conclusion") == [0.5, 0, 0]
    assert values(findings, "huge", "conclusion") == [1]
    assert {findings["conclusion", "default", name].status for name in ("few", "undefined")} == {"too_few"}
