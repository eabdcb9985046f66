"""What the docs show works, and what they derive is current."""

import re
from pathlib import Path

import pytest

from docs.reference import PAGES
from warehouse.settings import Settings, parse_toml

ROOT = Path(__file__).resolve().parents[2]
DOCS = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("query", blocks(ROOT / "docs" / "queries.md", "sql"))
def test_each_of_the_ten_questions_has_an_answer_in_the_demo(demo, query):
    assert demo.sql(query).height


@pytest.mark.parametrize("page", DOCS, ids=lambda page: page.name)
def test_queries_settings_and_links(demo, page):
    for query in blocks(page, "sql"):
        assert demo.sql(query).width
    for settings in blocks(page, "toml"):
        if (
            "[[models]]" not in settings and "base_url" not in settings
        ):  # an experiment is not a settings file
            assert parse_toml(Settings, settings.encode(), page).model_fields_set
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_python_page_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(blocks(ROOT / "docs" / "python.md", "python")), names)
    assert names["leads"].select("bidder_a", "bidder_b").rows() == [("firm-0", "firm-1")]


@pytest.mark.parametrize("page", PAGES)
def test_reference_pages_are_current(page):
    assert (ROOT / "docs" / page).read_text(encoding="utf-8") == "\n".join(PAGES[page]()), (
        "run docs/reference.py"
    )


def test_each_promise_names_tests_that_exist():
    for file, test in re.findall(
        r"`(tests/[\w/]+\.py)::(\w+)`", (ROOT / "docs" / "reliability.md").read_text()
    ):
        assert f"def {test}(" in (ROOT / file).read_text()
