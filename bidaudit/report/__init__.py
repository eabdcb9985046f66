"""The report: one HTML file that needs no network."""

from pathlib import Path

from bidaudit.files import refuse_unless_ours
from bidaudit.report.page import page
from bidaudit.report.selection import Selection
from warehouse.catalog import Catalog

__all__ = ["Selection", "write_report"]


def write_report(catalog: Catalog, path: Path, selection: Selection) -> None:
    """Write the chosen part of what the warehouse has published."""
    refuse_unless_ours(path, b"<title>Bid audit", catalog.home)
    with catalog.con:
        path.write_text(page(catalog, selection), encoding="utf-8", newline="\n")
