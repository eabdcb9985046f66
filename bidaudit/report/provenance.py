"""What a market's findings were computed from: files, steps, code and settings."""

import json
from functools import partial

from bidaudit.report.market import Market
from bidaudit.report.parts import Makers, Noted, Section, Table, section

SHOWN_INPUTS = 8


def provenance(market: Market) -> Section:
    makers: Makers = {"Inputs": partial(_inputs, market), "Audits": partial(_steps, market)}
    return section(market.name, "", makers)


def _inputs(market: Market) -> Table:
    inputs = market.rows(
        """
        select file, sha256, kind, layout, rows_read, rows_rejected from quality.inputs
        where market = ? and rows_read > 0 order by kind, file desc, sha256
        """,
        market.name,
    )
    rows = [
        (Noted(file, sha256), Noted(kind, layout), f"{read:,}", f"{rejected:,}")
        for file, sha256, kind, layout, read, rejected in inputs.rows()
    ]
    caption = "All of the market's files, each with its SHA-256. Some may be for other periods, or held back."
    return Table(("File", "Kind", "Rows", "Rejected"), rows, caption, range(2, 4), SHOWN_INPUTS)


def _steps(market: Market) -> Table:
    steps = market.rows(
        f"select step, fingerprint, code_version, settings from audits.provenance where {market.latest} order by step"
    )
    settings = {name: value for text in steps["settings"] for name, value in json.loads(text).items()}
    listed = ", ".join(
        f"{name}\u00a0=\u00a0{json.dumps(value, ensure_ascii=False)}" for name, value in settings.items()
    )
    rows = steps.drop("settings").rows()
    return Table(("Step", "Fingerprint", "Code version"), rows, f"Settings: {listed}.")
