"""Reading the report as Chromium shows it."""

import base64
from xml.etree import ElementTree


def chapter(tab, market):
    return tab.page.locator("article").filter(has=tab.page.locator("h2", has_text=market))


def exhibit(scope, title):
    """The one figure or table with this title, within a part of the page."""
    return scope.locator("figure").filter(has=scope.page.locator("h4", has_text=title))


def cells(scope):
    """The rows of its tables, folded or not."""
    return scope.locator("tbody tr").evaluate_all(
        "rows => rows.map(r => [...r.cells].map(c => c.textContent))"
    )


def drawn_text(scope):
    """Every piece of text in its pictures. Parsing them also proves that they are well formed."""
    sources = scope.locator("img").evaluate_all("images => images.map(image => image.src)")
    pictures = [ElementTree.fromstring(base64.b64decode(source.partition(",")[2])) for source in sources]
    return [text.text for picture in pictures for text in picture.iterfind(".//{*}text")]


def assert_sound(tab):
    """No error, no script, no request but for the file itself, and every picture drawn."""
    assert tab.errors == []
    assert [url for url in tab.requests if not url.startswith("data:")] == [tab.page.url]
    assert tab.page.locator("script").count() == 0
    assert tab.page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert tab.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
