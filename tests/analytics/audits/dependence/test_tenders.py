"""What the audit says of simulated tenders, from the table that a user adds to the sentences."""

import numpy as np
import polars as pl
import pytest

from analytics.calibration.market import Sample
from analytics.calibration.markets import MARKETS
from analytics.findings.dependence import sentences
from bidaudit.calibration.quick_run import quick_run
from tests.support.claims import rate_of


def audited(tenders, **more):
    """The results, the sentences as one text, and the pairs that stand out."""
    with quick_run("m", Sample({"tenders": tenders, **more})) as run:
        output = run.output(["procurement_pairs", "procurement_operators"])
        standouts = output.table("audits.pair_leads").filter("stands_out")
        return output.results, " ".join(sentences(output.results)), standouts


def table(*contests):
    """Each contest is a list of (firm, won, price)."""
    rows = [(f"T{number}", *bid) for number, bids in enumerate(contests) for bid in bids]
    return pl.DataFrame(rows, ["tender", "firm", "won", "price"], orient="row")


@pytest.mark.parametrize(
    ("market", "control"),
    [
        ("specialists", "item group"),
        ("large_and_small", "reference price"),
        ("ceiling", "price ceiling"),
    ],
)
def test_a_cause_that_is_in_the_data_is_controlled_for_and_named(market, control):
    results, text, _ = audited(MARKETS[market].sample(0, 1200).bids)
    assert results.value("pairs_past_threshold") == 0
    assert control in text.partition("own response to")[2].partition(".")[0]


def test_the_users_column_is_controlled_for():
    bids = MARKETS["neighbours"].sample(0, 1200).bids
    assert audited(bids.drop("km"))[0].value("pairs_past_threshold") > 0
    results, text, _ = audited(bids)
    assert results.value("pairs_past_threshold") == 0
    assert 'own response to "km"' in text


@pytest.mark.parametrize("market", ["ring_with_typos", "exact_covers"])
def test_a_ring_is_named_and_no_one_else(market):
    rate = rate_of("bid_alike", market, seeds=1)
    assert (rate.made, rate.naming_the_honest) == (1, 0)


def test_a_majority_ring_splits_the_market_and_no_honest_firm_is_named():
    sample = MARKETS["ring_7_of_10"].sample(0)
    _, text, standouts = audited(sample.bids)
    assert "The market splits" in text
    assert "counterfactual" not in text
    assert standouts.is_empty()
    assert not any(firm in text.partition("Whether bidders")[2] for firm in set(sample.bids["firm"]))


@pytest.mark.parametrize("rotates", [True, False])
def test_a_ring_that_meets_no_outsider_is_scored_by_its_gaps(rotates):
    rng = np.random.default_rng(0)
    honest = [
        [
            (f"F{firm}", price == prices.min(), price)
            for firm, price in zip(rng.permutation(8), prices, strict=False)
        ]
        for prices in rng.lognormal(7, 0.1, (200, 5)).round(2)
    ]
    rigged = [
        [
            (f"R{(turn * rotates + place) % 3}", not place, round(price * cover, 2))
            for place, cover in enumerate((1, 1.04, 1.07))
        ]
        for turn, price in enumerate(rng.lognormal(7, 0.1, 60))
    ]
    results, text, standouts = audited(table(*honest, *rigged))
    assert results.value("tested_pairs", "by_gaps") >= 3
    assert "bloc of operators is R0 + R1 + R2" in text
    assert standouts.height == 3
    assert results.value("smallest_detectable_coupling") < standouts["correlation"].min()


def test_shuffling_rows_and_respelling_ids_changes_no_finding():
    bids, rng = MARKETS["undated_ring"].sample(1).bids, np.random.default_rng(0)
    spelling = {
        column: {old: f"x{new}" for old, new in zip(ids, rng.permutation(len(ids)), strict=True)}
        for column in ("tender", "firm")
        for ids in [sorted(set(bids[column]))]
    }
    respelt = bids.with_columns(pl.col(column).replace(new) for column, new in spelling.items())
    (first, text, pairs), (second, _, same_pairs) = map(
        audited, (bids, respelt.sample(fraction=1, shuffle=True, seed=0))
    )

    def figures(results):
        return sorted((row.metric, row.variant, round(row.value or 0, 9)) for row in results.rows)

    def named(standouts, rename):
        return {frozenset(map(rename, pair)) for pair in standouts["bidder_a", "bidder_b"].rows()}

    assert figures(first) == figures(second)
    assert named(pairs, spelling["firm"].get) == named(same_pairs, str) != set()
    assert "no error rate is claimed" in text
    assert pairs["p_value"].is_null().all()


def test_little_coverage_gives_no_reassurance():
    bids = MARKETS["competitive"].sample(0, 1500).bids
    is_newcomer = pl.col("tender").rank("dense") > 500
    _, text, _ = audited(
        bids.with_columns(
            firm=pl.when(is_newcomer).then(pl.format("{}-{}", "firm", "tender")).otherwise("firm")
        )
    )
    assert "of meetings tested, it is not known whether rivals here bid alike" in text
    assert "No pair" not in text


def test_concentration_counts_awards_and_not_the_lowest_bids():
    contests = [
        [("Dumper", False, 60), (f"W{n % 3}", True, 100 * (1 + n % 3)), ("Dear", False, 500)]
        for n in range(12)
    ]
    results, text, _ = audited(table(*contests))
    assert results.value("hhi_awards") == pytest.approx(1 / 3)
    assert results.value("hhi_awards_value") == pytest.approx(14 / 36)
    assert results.value("share_awards_value", subject="W2") == 0.5
    assert results.value("best_price_wins") == 0
    assert "does not decide" in results.get("hhi_leadership").reason
    assert "Dumper" not in text


def test_awards_need_no_price_are_shared_by_their_winners_and_follow_labels():
    contests = [[("A", True, 10), ("B", True, 30), ("C", False, 40)], [("C", True, None), ("A", False, None)]]
    labels = pl.DataFrame({"bidder": ["B", "C"], "operator": "BC"})
    results, text, _ = audited(table(*contests), labels=labels)
    assert results.value("share_awards", subject="BC") == 0.75
    assert results.value("hhi_awards", "key") == 0.375
    assert "By value of the 1 award with a price" in text


def test_prices_from_catalogues_are_explained_by_the_item_code():
    assert "bids do not vary" in audited(MARKETS["catalogues"].sample(0).bids)[1]


def test_tenders_without_prices_say_what_is_missing():
    tenders = pl.DataFrame({"tender": "T", "firm": ["A", "B"], "won": [True, False]})
    text = audited(tenders)[1]
    assert "All awards go to one operator, A." in text
    assert "no bid has both a firm and a price" in text


def test_a_sale_gets_no_counterfactual_until_its_rule_is_set():
    results, text, _ = audited(MARKETS["sales"].sample(0).bids)
    assert results.get("rent_share").value is None
    assert "lowest_wins seems to be the wrong way round" in text
