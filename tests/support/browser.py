"""Headless Chromium, for the tests that look at a page as its reader does."""

import shutil
from contextlib import contextmanager
from typing import NamedTuple

import pytest
from playwright.sync_api import Page, sync_playwright

QUIET = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


class Tab(NamedTuple):
    """`errors` holds the console's errors, uncaught exceptions and dialogs; `requests` every address asked for."""

    page: Page
    errors: list[str]
    requests: list[str]


@contextmanager
def chromium():
    """The browser on PATH, which can reach nothing but 127.0.0.1. The test is skipped without one."""
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=QUIET) as browser,
    ):
        yield browser


@contextmanager
def visit(browser, url, width=1280, height=900, **options):
    with browser.new_context(viewport={"width": width, "height": height}, **options) as context:
        tab = Tab(context.new_page(), [], [])
        tab.page.on("console", lambda message: message.type == "error" and tab.errors.append(message.text))
        tab.page.on("pageerror", lambda error: tab.errors.append(str(error)))
        tab.page.on("dialog", lambda dialog: (tab.errors.append(dialog.message), dialog.dismiss()))
        tab.page.on("request", lambda request: tab.requests.append(request.url))
        tab.page.goto(url)
        yield tab
