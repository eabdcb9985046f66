"""The demo's report, in a browser."""

import pytest

from analytics.findings import sentences_of
from bidaudit.findings import latest_results
from tests.support.browser import chromium, visit
from tests.support.pipeline import cli, rows
from tests.support.report import assert_sound, cells, chapter, drawn_text, exhibit

TENDERS, AGENTS = "simulated-tenders", "simulated-agents"
SCREEN = ["Raw, volume-only and within-stratum AUC", "The screen against its null", "Cost and recall"]


@pytest.fixture(scope="module")
def tab(demo, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "demo.html"
    result = cli(demo.home, "report", "--out", path)
    assert (result.exit_code, result.stdout) == (0, f"{path}\n")
    with chromium() as browser, visit(browser, path.as_uri()) as tab:
        yield tab


def screen(tab, name):
    return (
        chapter(tab, TENDERS).locator("section").filter(has=tab.page.locator("h3", has_text=f"Screen {name}"))
    )


@pytest.mark.parametrize(("media", "width"), [("print", 680), ("screen", 340), ("screen", 1280)])
def test_it_needs_no_network_and_fits_the_page(tab, media, width):
    tab.page.emulate_media(media=media)
    tab.page.set_viewport_size({"width": width, "height": 900})
    assert_sound(tab)


def test_it_opens_with_cautions_and_findings_and_ends_with_provenance(tab, demo):
    header = tab.page.locator("header").inner_text()
    assert "All data in this report is simulated" in header
    assert "Dependence is not proof of conduct" in header
    articles = tab.page.locator("article")
    with demo.connect() as con:
        sentences = [sentence for m in latest_results(con) for sentence in sentences_of(m.domain, m.results)]
    assert articles.first.locator("li").all_text_contents() == sentences
    provenance = articles.last.text_content()
    hashes = rows(demo, "select sha256 from quality.inputs union select fingerprint from audits.latest")
    assert [each for (each,) in hashes if each not in provenance] == []
    assert str(demo.home) not in tab.page.content()


def test_every_figure_is_drawn(tab):
    def pictures(scope):
        return scope.locator("figure:has(img) h4").all_text_contents()

    assert pictures(chapter(tab, "mev")) == [
        "HHI of delivered blocks, by day",
        "Operators' shares of delivered blocks",
        "HHI of best bids, by day",
        "Operators' shares of best bids",
        "Correlations by operator",
        "The floor against chance",
        "The floor as rounds accumulate",
    ]
    assert pictures(chapter(tab, TENDERS))[:10] == [*SCREEN * 3, "The inflation surface"]
    assert pictures(chapter(tab, AGENTS)) == ["Coupling by temperature", "Coupling by auditor"]
    rules = {"By key", "By operator", "By extraData", "By cluster", "By operator and cluster"}
    assert rules <= set(drawn_text(exhibit(chapter(tab, "mev"), "HHI of delivered blocks")))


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
        ("hollow", "No signal beyond", "no ground for suspicion"),
        ("real", "Signal beyond", "not proof of conduct"),
    ],
)
def test_a_screen_stands_under_its_own_conclusion_and_figures(tab, demo, name, conclusion, caution):
    section = screen(tab, name)
    assert section.locator(".lead").inner_text().startswith(conclusion)
    assert caution in exhibit(section, "Top-ranked firms").inner_text()
    figures = "raw_auc, scored_volume_only_auc, within_stratum_auc, chance_auc"
    [aucs] = rows(demo, f"select {figures} from audits.screens where screen = '{name}'")
    assert drawn_text(exhibit(section, SCREEN[0]))[-4:] == [f"{auc:.2f}" for auc in aucs]


def test_top_firms_come_with_the_tenders_that_they_share_with_anchors(tab, demo):
    listed = cells(exhibit(screen(tab, "real"), "Top-ranked firms"))
    best = rows(
        demo, "select firm from audits.screen_ranks where screen = 'real' order by score desc, firm limit 10"
    )
    assert len(listed) == 10
    assert [row[1] for row in listed] == [firm for (firm,) in best]
    entries = demo.sql("select firm, tender || '/' || item as item from procurement.participations")
    held = entries.join(demo.sql("select firm from procurement.anchors"), on="firm")
    shared = dict(entries.join(held, on="item", how="semi").group_by("firm").agg("item").rows())
    for _, firm, _, count, tenders in listed:
        expected, named = shared.get(firm, []), set(tenders.partition(" and ")[0].split(", ")) - {""}
        assert int(count) == len(expected)
        assert named <= set(expected) and len(named) == min(3, len(expected))


def test_coupling_is_drawn_for_each_auditor(tab, demo):
    query = """
        select value from audits.results
        where metric like '%_model_correlation' and subject is null and variant != 'default'
        order by variant, metric desc
    """
    drawn = drawn_text(exhibit(chapter(tab, AGENTS), "Coupling by auditor"))
    assert drawn[-6:] == [f"{value:+z.3f}" for (value,) in rows(demo, query)]


def test_a_missing_workspace_is_refused_and_nothing_is_written(tmp_path):
    result = cli(tmp_path / "nowhere", "report", "--out", tmp_path / "report.html")
    assert result.exit_code == 1
    assert "There is no workspace" in result.stderr
    assert list(tmp_path.iterdir()) == []
