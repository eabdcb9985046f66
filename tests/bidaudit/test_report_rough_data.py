"""The report on names that look like code, on persons' tax numbers, and on data that is amiss."""

import numpy as np
import polars as pl
import pytest

from analytics.simulate.procurement import Design, simulate_market
from bidaudit import open_workspace
from tests.support.browser import chromium, visit
from tests.support.pipeline import add_day, cli, damage, rows, write_days
from tests.support.report import answer, assert_sound, cells, chapter, drawn_text, exhibit, records, saved

SCRIPTED = "<script>alert(1)</script>"
OPERATORS = ("<script>f()</script>", "$x^$ \\frac \"'&{{7*7}}", "=1+1 建設 🚀", "_bell\x07\u202e", "m" * 32)
COUPLED = ("y$ + <i>$", "z</td>")
CPF, MASKED = "52998224725", "***.982.247-**"


def renamed_builders(path):
    blocks = pl.read_parquet(path)
    busiest = blocks["builder_fee_recipient"].drop_nulls().value_counts().sort(pl.all(), descending=True)
    names = zip(busiest.sort("count", descending=True, maintain_order=True)[:, 0], OPERATORS, strict=False)
    tags = {address: f"0x{name.encode().hex()}" for address, name in names}
    tagged = pl.col("builder_fee_recipient").replace_strict(tags, default=pl.col("extra_data"))
    blocks.with_columns(extra_data=tagged).write_parquet(path)


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    """MEV's four days are sound, missing, missing and damaged. Of three other markets, one is held back."""
    folder = tmp_path_factory.mktemp("rough")
    warehouse = open_workspace(folder / "home")
    first, _, _, last = write_days(folder, 4, slots_per_day=120).values()
    renamed_builders(first[1])
    add_day(warehouse, first)
    warehouse.add("mev-bids", damage(last[0]))

    market = simulate_market(
        np.random.default_rng(0),
        Design(losers=60, regulars=12, anchors=3, tenders=120, buyers=2, groups=2, years=2),
    )
    name = pl.when("won").then(pl.lit(f"JOAO DA SILVA {CPF}")).otherwise(pl.lit(f'="{SCRIPTED} {CPF}'))
    tenders = market.tenders.with_columns(firm_name=name.first().over("firm", order_by=~pl.col("won")))
    tenders.write_csv(path := folder / f"<b>{CPF}.csv")
    warehouse.add("tenders", path, market="roads")
    warehouse.add("scores", market.scores.select("firm", pl.col("real").alias(SCRIPTED)), market="roads")

    noise = np.random.default_rng(0).normal(size=(100, 20))
    noise[:, -1] = noise[:, -2] + noise[:, -1] / 4
    bids = pl.DataFrame(np.exp(noise), [*"abcdefghijklmnopqr", *COUPLED]).with_row_index("round")
    bids = bids.unpivot(index="round", variable_name="lot owner", value_name="bid")
    warehouse.add("bids", bids, market="lots", roles={"bidder": "lot owner"})

    faulty = pl.DataFrame({"round": [1, 1, 2, 2], "bidder": list("abab"), "bid": ["1", "2", "3", "oops"]})
    warehouse.add("bids", faulty, market="faulty")
    assert set(warehouse.run()) == {"2025-03-04", "faulty"}
    return warehouse


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def tab(warehouse, browser):
    with visit(browser, warehouse.report(warehouse.home.with_suffix(".html")).as_uri(), width=340) as tab:
        yield tab


def test_names_stay_text(tab):
    assert_sound(tab)
    body = tab.page.locator("body")
    drawn = drawn_text(exhibit(body, "Operators' shares of delivered blocks"))
    assert {*OPERATORS[:3], r"_bell\x07\u202e", "m" * 21 + "…"} <= set(drawn)
    assert f"The largest, {OPERATORS[0]}, has" in chapter(tab, "mev").inner_text()
    assert f"Screen {SCRIPTED}" in body.locator("h3").all_text_contents()
    assert cells(exhibit(body, "Top-ranked firms"))[0][1].startswith(f'="{SCRIPTED} ')
    assert body.locator("b").count() == 0


def test_tax_numbers_are_masked_even_in_a_name_that_is_cut_short(tab):
    drawn = drawn_text(tab.page.locator("body"))
    assert "JOAO DA SILVA ***.982…" in drawn
    assert f"<b>{MASKED}.csv" in tab.page.locator("#provenance").inner_text()
    assert CPF[:6] not in tab.page.content() + "".join(drawn)


def test_the_mask_can_be_turned_off(warehouse, tab, tmp_path):
    settings = warehouse.home / "bidaudit.toml"
    settings.write_text("mask_cpfs = false")
    try:
        assert CPF in warehouse.report(tmp_path / "open.html", markets=["roads"]).read_text(encoding="utf-8")
    finally:
        settings.unlink()


def test_days_that_are_amiss_are_said_up_front_and_listed_with_their_reasons(tab):
    assert "1 day held back, 1 day partial, 2 days missing" in answer(tab, "mev").inner_text()
    held, partial, missing = cells(chapter(tab, "mev").locator(".days"))
    assert held[1:3] == ["2025-03-04", "held back"] and "rejected" in held[3]
    assert partial[1:3] == ["2025-03-01", "partial"] and "120 of 7,200 slots" in partial[3]
    assert missing[:3] == ["2025-03-02", "2025-03-03", "missing"]


def test_a_market_that_was_never_published_says_why_and_finds_nothing(tab):
    assert "Not audited." in answer(tab, "faulty").inner_text()
    assert answer(tab, "faulty").locator(".gap").inner_text().startswith("Held back: ")
    assert chapter(tab, "faulty").locator("li, figure").count() == 0
    assert tab.page.locator(".simulated").count() == 0


def test_provenance_says_which_inputs_were_used_for_which_days_and_how_they_were_read(tab):
    sections = tab.page.locator("#provenance section")
    mev, faulty, lots = (
        records(exhibit(sections.filter(has=tab.page.get_by_role("heading", name=market)), "Inputs"))
        for market in ("mev", "faulty", "lots")
    )
    assert {row["File"].split()[0]: row["Use"] for row in mev} == {
        "damaged-bids-2025-03-04.csv": "held back 2025-03-04",
        "bids-2025-03-01.csv": "used 2025-03-01",
        "blocks-2025-03-01.parquet": "used 2025-03-01",
    }
    assert [(row["Use"], row["Options"]) for row in faulty + lots] == [
        ("held back", ""),
        ("used", "'bidder=lot owner'"),
    ]


def test_a_pair_in_a_users_own_auctions_gets_a_dossier_with_its_rounds(tab, warehouse):
    dossier = chapter(tab, "lots").locator(".dossier").first
    assert {row["Firm"] for row in records(exhibit(dossier, "Firms").first)} == set(COUPLED)
    highest = rows(warehouse, "select round, arg_max(bidder, bid) from auctions.bids group by round")
    assert {row["Round"]: row["Winner"] for row in records(exhibit(dossier, "Its rounds"))} == dict(highest)


def test_a_firms_dossier_masks_tax_numbers_and_saves_no_formula(warehouse, browser, tmp_path):
    [(firm,)] = rows(warehouse, "select arg_max(firm, tenders_count) from procurement.firms where wins = 0")
    with visit(browser, warehouse.report(tmp_path / "firm.html", firms=[firm]).as_uri(), width=340) as tab:
        assert_sound(tab)
        assert tab.page.locator(".answer h2").all_text_contents() == ["roads"]
        bids = saved(exhibit(tab.page.locator(".dossier"), "All bids"))
        assert {bid["Name"] for bid in bids if bid["Firm"] == firm} == {f"'=\"{SCRIPTED} {MASKED}"}
        assert CPF[:6] not in tab.page.content() + "".join(drawn_text(tab.page.locator("body")))


def test_a_period_is_audited_afresh(warehouse, browser, tmp_path):
    words = ("--market", "mev", "--from", "2025-02-27", "--to", "2025-03-02", "--out", tmp_path / "days.html")
    assert cli(warehouse.home, "report", *words).exit_code == 0
    with visit(browser, (tmp_path / "days.html").as_uri()) as tab:
        assert "the 4 days to 2\xa0Mar\xa02025, of which 1 had data" in chapter(tab, "mev").inner_text()
        assert "held back" not in answer(tab, "mev").inner_text()
        assert drawn_text(exhibit(chapter(tab, "mev"), "Correlations by operator"))


@pytest.mark.parametrize(
    ("title", "metric"),
    [("The screen against its null", "conclusion"), ("Correlations by operator", "floor_p95")],
)
def test_a_figure_whose_audit_could_not_run_says_why(tab, warehouse, title, metric):
    query = f"select distinct reason from audits.results where market = 'roads' and metric = '{metric}'"
    [(reason,)] = rows(warehouse, query)
    assert f"Not shown: {reason}." in exhibit(chapter(tab, "roads"), title).last.inner_text()


def test_without_anchors_no_ranking_passes_for_a_finding(tab):
    ranked = exhibit(tab.page.locator("body"), "Top-ranked firms").first
    assert "could not be judged" in ranked.inner_text()
    assert ranked.locator("th").all_text_contents() == ["Rank", "Firm", "Tender-items"]


def test_only_firms_with_equal_scores_are_called_tied(tab, warehouse):
    ranked = cells(exhibit(tab.page.locator("body"), "Top-ranked firms").last)
    sizes = dict(
        rows(warehouse, "select tenders_count, count(*) from audits.firms where is_candidate group by 1")
    )
    assert [rank.endswith("(tie)") for rank, *_ in ranked] == [sizes[int(row[2])] > 1 for row in ranked]
    assert {rank.endswith("(tie)") for rank, *_ in ranked} == {True, False}


def test_a_heat_map_that_cannot_hold_everyone_holds_the_pair_to_look_at(tab):
    lots = chapter(tab, "lots")
    assert [tuple(row[:2]) for row in cells(exhibit(lots, "Pairs to look at"))] == [COUPLED]
    heat_map = exhibit(lots, "Correlations by operator")
    assert "16 bidders of 16 operators, out of 20 scored" in heat_map.inner_text()
    assert {f"{COUPLED[0]} (A)", f"{COUPLED[1]} (B)"} <= set(drawn_text(heat_map))
