"""Reading the report as a browser shows it."""

import base64
import csv
from xml.etree import ElementTree


def answer(tab, market):
    """A market's line on the first screen."""
    return tab.page.locator(".answer").filter(has=tab.page.get_by_role("link", name=market, exact=True))


def chapter(tab, market):
    return tab.page.locator(answer(tab, market).locator("h2 a").get_attribute("href"))


def exhibit(scope, title):
    """The one figure or table with this title, within a part of the page."""
    return scope.locator("figure").filter(has=scope.page.locator("h4", has_text=title))


def cells(scope):
    """The rows of its tables, folded or not."""
    return scope.locator("tbody").evaluate_all(
        "all => all.flatMap(body => [...body.rows].map(row => [...row.cells].map(cell => cell.textContent.trim())))"
    )


def records(scope):
    """The rows of its one table, by the columns' names."""
    header = scope.locator("th").all_text_contents()
    return [dict(zip(header, row, strict=True)) for row in cells(scope)]


def saved(scope):
    """The rows of the CSV file that its table's button saves."""
    with scope.page.expect_download() as download:
        scope.get_by_text("Save as CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def drawn_text(scope):
    """Every piece of text in its pictures. Parsing them also proves that they are well formed."""
    sources = scope.locator("img").evaluate_all("images => images.map(image => image.src)")
    pictures = [ElementTree.fromstring(base64.b64decode(source.partition(",")[2])) for source in sources]
    return [text.text for picture in pictures for text in picture.iterfind(".//{*}text")]


def assert_sound(tab):
    """No error, no script but its own, no request but for the file itself, every picture drawn, and no dead link."""
    page = tab.page
    assert tab.errors == []
    assert {url for url in tab.requests if not url.startswith(("data:", "blob:"))} <= {
        page.url.partition("#")[0]
    }
    assert page.locator("script").count() == 1
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.evaluate("[...document.links].every(link => !link.hash || document.querySelector(link.hash))")
