"""The report: one HTML file that needs no network."""

import re
from pathlib import Path

from bidaudit.report.page import page
from warehouse.catalog import Catalog
from warehouse.errors import Refused

_OUR_OWN = re.compile(rb"\A\s*<!doctype html>.{0,600}<title>Bid audit", re.DOTALL)


def write_report(catalog: Catalog, path: Path) -> None:
    """Write what the warehouse has published. Only an earlier report or an empty file is written over."""
    if path.is_file():
        with path.open("rb") as file:
            if (start := file.read(1000)) and not _OUR_OWN.match(start):
                raise Refused(
                    f"{path} is there already, and is not a report.\nName another with:  --out FILE"
                )
    if path.resolve().is_relative_to(catalog.home) and path.suffix not in (".html", ".htm"):
        raise Refused(f"A report inside the workspace must end in .html, and {path} does not.")
    with catalog.con:
        path.write_text(page(catalog), encoding="utf-8", newline="\n")
