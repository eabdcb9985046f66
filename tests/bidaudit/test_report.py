"""The demo's report, in a browser."""

import re

import pytest

from bidaudit.findings import latest_results, sentences
from tests.support.browser import chromium, visit
from tests.support.firefox import firefox
from tests.support.pipeline import cli, rows
from tests.support.report import answer, assert_sound, cells, chapter, drawn_text, exhibit, records

TENDERS, AGENTS = "simulated-tenders", "simulated-agents"
MARKETS = ("mev", TENDERS, AGENTS)


@pytest.fixture(scope="module")
def path(demo):
    return demo.home / "report.html"


@pytest.fixture(scope="module")
def tab(path):
    with chromium() as browser, visit(browser, path.as_uri()) as tab:
        yield tab


def screen(tab, name):
    return (
        chapter(tab, TENDERS).locator("section").filter(has=tab.page.locator("h3", has_text=f"Screen {name}"))
    )


@pytest.mark.parametrize("width", [340, 1280])
def test_it_needs_no_network_and_fits_the_page(tab, width):
    tab.page.set_viewport_size({"width": width, "height": 900})
    assert_sound(tab)


def test_the_first_screen_gives_every_verdict_in_plain_words(tab, demo):
    first = tab.page.locator("#answers")
    box = first.bounding_box()
    assert box["y"] + box["height"] < 720
    assert not re.search(r"AUC|HHI|floor|family-wise|correlat|\bp [=<]", first.inner_text())
    run = " ".join(cli(demo.home, "run").stdout.split())
    headings = [answer(tab, market).locator("strong").inner_text() for market in MARKETS]
    assert headings == ["Some rivals bid alike.", "Look here.", "Deployments of one model bid alike."]
    for market in MARKETS:
        assert "Simulated" in answer(tab, market).inner_text()
        assert chapter(tab, market).locator(".verdict p").first.inner_text() in run


def test_each_chapter_has_all_findings_after_the_terms_that_they_use(tab, demo):
    with demo.connect() as con:
        said = {market.results.market: sentences(con, market) for market in latest_results(con)}
    for market in MARKETS:
        assert chapter(tab, market).locator(".findings li").all_text_contents() == said[market]
        before, _, rest = chapter(tab, market).inner_text().partition("All findings")
        terms = chapter(tab, market).locator("dt").all_text_contents()
        for term in ("AUC", "HHI", "Floor"):
            word = re.compile(rf"\b{term}\b", re.IGNORECASE)
            assert not word.search(before)
            assert (term in terms) == bool(word.search(rest))


def test_provenance_has_every_digest_and_no_path(tab, demo):
    provenance = tab.page.locator("#provenance").text_content()
    hashes = rows(demo, "select sha256 from quality.inputs union select fingerprint from audits.latest")
    assert [each for (each,) in hashes if each not in provenance] == []
    assert str(demo.home) not in tab.page.content()


def test_every_figure_is_drawn(tab):
    for market in ("mev", AGENTS):
        assert chapter(tab, market).locator(".missing").all_text_contents() == []
    assert chapter(tab, "mev").locator("img").count() >= 11
    rules = {"By key", "By operator", "By extraData", "By cluster", "By operator and cluster"}
    assert rules <= set(drawn_text(exhibit(chapter(tab, "mev"), "HHI of delivered blocks")))


def test_the_trend_and_the_daily_figures_are_those_of_the_warehouse(tab, demo):
    largest = rows(
        demo,
        "select day, arg_max(operator, share), max(share) from mev.operator_shares group by 1 order by 1 desc",
    )
    listed = cells(exhibit(chapter(tab, "mev"), "The figures, by day"))
    assert [row[:3] for row in listed] == [[str(day), name, f"{share:.1%}"] for day, name, share in largest]
    (_, name, last), *_, (_, _, first) = largest
    assert f"{name}, had {last:.1%}, against {first:.1%} in the first day" in chapter(tab, "mev").inner_text()


def test_firefox_draws_folds_sorts_and_filters_it(path, tmp_path):
    grid = "[...document.querySelectorAll('.dossier .grid')].find(grid => grid.dataset.name.includes('All bids'))"
    shown = f"[...{grid}.querySelectorAll('tbody tr')].filter(row => row.offsetHeight).length"
    with firefox(tmp_path) as tab:
        tab.do("navigate", url=path.as_uri(), wait="complete")
        for width in (1280, 340):
            tab.do("setViewport", viewport={"width": width, "height": 900})
            assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert tab.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert tab.evaluate(shown) == 10
        tab.evaluate(f"{grid}.querySelector('th:last-child button').click()")
        lines = tab.evaluate(f"[...{grid}.querySelectorAll('td:last-child')].map(cell => cell.textContent)")
        numbers = [int(line.replace(",", "")) for line in lines]
        assert numbers == sorted(numbers)
        tab.evaluate(f"{grid}.querySelector('summary').click()")
        assert tab.evaluate(shown) == len(lines)
        tab.evaluate(f"Object.assign({grid}.querySelector('input'), {{value: 'no such bid'}}).oninput()")
        assert tab.evaluate(shown) == 0


def test_shares_are_those_of_the_blocks(tab, demo):
    shares = rows(
        demo,
        """
        select operator, count(*) / sum(count(*)) over () from mev.blocks
        inner join mev.operators using (builder_pubkey) where is_delivered group by 1 order by 2 desc, 1
        """,
    )
    drawn = drawn_text(exhibit(chapter(tab, "mev"), "Operators' shares of delivered blocks"))
    names = [name for name, _ in shares[:10]] + [f"{len(shares) - 10} others"]
    values = [share for _, share in shares[:10]] + [sum(share for _, share in shares[10:])]
    assert drawn[-22:] == names + [f"{value:.1%}" for value in values]


def test_the_pairs_to_look_at_are_the_planted_coalition(tab, demo):
    [(bloc,)] = rows(
        demo, "select subject from audits.latest where market = 'mev' and metric = 'bloc_correlation'"
    )
    listed = cells(exhibit(chapter(tab, "mev"), "Pairs to look at"))
    assert len(listed) == 3
    assert {cell.rpartition(" 0x")[0] for row in listed for cell in row[:2]} == set(bloc.split(" + "))


@pytest.mark.parametrize(
    ("name", "conclusion", "caution"),
    [
        (
            "hollow",
            "No signal beyond opportunity for the convicted firms' company",
            "no ground for suspicion",
        ),
        ("real", "Signal beyond opportunity: it finds the convicted firms' company", "not proof of conduct"),
    ],
)
def test_a_screen_stands_under_its_own_conclusion_and_figures(tab, demo, name, conclusion, caution):
    section = screen(tab, name)
    assert conclusion in section.locator("ul").inner_text()
    assert caution in exhibit(section, "Top-ranked firms").inner_text()
    results = demo.results(TENDERS).filter(subject=name, variant="default")
    metrics = ("raw_auc", "busiest_auc", "within_stratum_auc", "chance_auc")
    aucs = [f"{results.filter(metric=metric)['value'].item():.2f}" for metric in metrics]
    assert drawn_text(exhibit(section, "Finding the convicted firms' company"))[-4:] == aucs


def test_top_firms_come_with_every_tender_that_they_share_with_anchors(tab, demo):
    listed = records(exhibit(screen(tab, "real"), "Top-ranked firms"))
    best = rows(
        demo, "select firm from audits.screen_ranks where screen = 'real' order by score desc, firm limit 10"
    )
    assert [row["Firm"] for row in listed] == [firm for (firm,) in best]
    entries = demo.sql("select firm, concat_ws('/', tender, item) as item from procurement.participations")
    held = entries.join(demo.sql("select firm from procurement.anchors"), on="firm")
    shared = dict(entries.join(held, on="item", how="semi").group_by("firm").agg("item").rows())
    meetings = records(exhibit(screen(tab, "real"), "Where they met convicted firms"))
    for row in listed:
        tenders = [meeting["Tender"] for meeting in meetings if meeting["Firm"] == row["Firm"]]
        assert sorted(tenders) == sorted(shared.get(row["Firm"], []))
        assert int(row["Shared with convicted firms"]) == len(tenders)


def test_coupling_is_drawn_for_each_auditor(tab, demo):
    query = """
        select value from audits.results
        where metric like '%_model_correlation' and subject is null and variant != 'default'
        order by variant, metric desc
    """
    drawn = drawn_text(exhibit(chapter(tab, AGENTS), "Coupling by auditor"))
    values = [f"{value:+z.3f}" for (value,) in rows(demo, query)]
    assert len(values) >= 6 and drawn[-len(values) :] == values


def test_a_missing_workspace_is_refused_and_nothing_is_written(tmp_path):
    result = cli(tmp_path / "nowhere", "report", "--out", tmp_path / "report.html")
    assert result.exit_code == 1
    assert "There is no workspace" in result.stderr
    assert list(tmp_path.iterdir()) == []
