"""The report: one HTML file that needs no network."""

from pathlib import Path

from bidaudit.files import refuse_unless_ours
from bidaudit.report.page import page
from warehouse.catalog import Catalog


def write_report(catalog: Catalog, path: Path) -> None:
    """Write what the warehouse has published."""
    refuse_unless_ours(path, b"<title>Bid audit", catalog.home)
    with catalog.con:
        path.write_text(page(catalog), encoding="utf-8", newline="\n")
