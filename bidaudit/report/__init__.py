"""The report: one HTML file that needs no network and runs no script."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bidaudit.api import Warehouse


def write_report(warehouse: "Warehouse", path: Path) -> None:
    """Write what the warehouse has published: findings, then figures, then provenance."""
    from bidaudit.report.page import page  # loads matplotlib

    path.write_text(page(warehouse), encoding="utf-8", newline="\n")
