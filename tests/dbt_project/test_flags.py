"""The red flags: against Cardinal's own fixtures, against numpy, and on planted signs in OCDS and in a table."""

import json
from datetime import date

import numpy as np
import polars as pl
import pytest

from analytics.findings.flags import FLAGS
from tests.support.models import Models
from tests.support.ocds import award, bid, compiled, process, written

RAISED = "select flag, subject_kind, subject, value from {{ ref('procurement__flags') }} order by all"
RATES = "select flag, subject_kind, tested, raised from {{ ref('procurement__flag_rates') }} order by all"

CARDINAL = {
    **{code: {} for code in FLAGS if code != "R048"},
    "R003-procurement_method_details-x-5-y-10": {"r003_days_by_procedure": {"x": 5, "y": 10}},
    "R003-procurement_methods-open+selective": {"r003_modalities": ["open", "selective"]},
    "R003-threshold-10": {"r003_days": 10},
    "R038-tenderer": {},
    "R048-minimum_contracting_processes-1": {"r048_min_tenders": 1},
}
KINDS = {"OCID": "tender", "Tenderer": "firm", "Buyer": "buyer", "ProcuringEntity": "buyer"}


@pytest.mark.parametrize("name", CARDINAL)
def test_cardinals_fixtures(real_data, name):
    folder = real_data / "procurement" / "cardinal"
    expected = [
        (flag, KINDS[group], subject, value)
        for group, subjects in json.loads((folder / f"{name}.expected").read_text()).items()
        for subject, flags in subjects.items()
        for flag, value in flags.items()
    ]
    settings = {"unpriced_procedures": ["NPC"], "unflagged_procedures": ["EXC"], **CARDINAL[name]}
    raised = compiled(folder / f"{name}.jsonl", **settings).rows(RAISED)
    assert [row for row in raised if row[0] == name[:4]] == sorted(expected)


def table(rows, **settings):
    frame = pl.DataFrame(rows, infer_schema_length=None).with_row_index("line")
    return Models(settings, tenders=frame.with_columns(input_id=pl.lit("table")))


def contest(tender, *prices, statuses=("valid",) * 3, winner="A", submitted=1, opened=1):
    """Firms A, B and C bid these prices for a deadline of 20 January."""
    return [
        {"tender": tender, "firm": firm, "won": firm == winner, "price": float(price), "status": status}
        | {
            "opened": date(2020, 1, opened),
            "deadline": date(2020, 1, 20),
            "submitted": date(2020, 1, submitted),
        }
        | {"modality": "open", "buyer": "town"}
        for firm, price, status in zip("ABC", prices, statuses, strict=False)
    ]


def as_release(rows):
    first = rows[0]
    period = {"startDate": str(first["opened"]), "endDate": str(first["deadline"])}
    return process(
        [
            bid(row["firm"], row["price"], status=row["status"], date=f"{row['submitted']}T12:00:00Z")
            for row in rows
        ],
        [award(row["firm"]) for row in rows if row["won"]],
        ocid=first["tender"],
        buyer={"name": first["buyer"]},
        tender={"procurementMethod": first["modality"], "tenderPeriod": period},
    )


PLANTED = [
    *(contest(f"plain {n}", 100, 110 + n / 10, 130, opened=5, submitted=20) for n in range(12)),
    contest("short", 100, 110.5, opened=6),
    contest("single", 100),
    contest("close", 100, 101),
    contest("identical", 100, 110.5, 110.5),
    contest("late", 100, 110.5, submitted=21),
    contest("cleared", 100, 120, statuses=("valid", "disqualified")),
    contest("undercut", 100, 110.5, 90, statuses=("valid", "valid", "disqualified")),
    contest("withdrawn", 100, 110.5, 100, statuses=("valid", "valid", "withdrawn")),
    contest("discounted", 100, 200),
]


def test_each_planted_sign_is_flagged_alike_in_a_table_and_in_ocds(tmp_path):
    raised = table([row for rows in PLANTED for row in rows]).rows(RAISED)
    assert [(flag, subject) for flag, kind, subject, _ in raised if kind == "tender"] == [
        ("R003", "short"),
        ("R018", "single"),
        ("R024", "close"),
        ("R028", "identical"),
        ("R030", "late"),
        ("R035", "cleared"),
        ("R036", "undercut"),
        ("R058", "discounted"),
    ]
    firms = [flag + subject for flag, kind, subject, _ in raised if kind == "firm"]
    assert firms == ["R024A", "R024B", "R028B", "R028C", "R030A", "R035A", "R058A"]
    assert compiled(written(tmp_path, map(as_release, PLANTED))).rows(RAISED) == raised


def test_outliers_agree_with_numpy():
    rng = np.random.default_rng(0)
    gaps = np.r_[rng.normal(0.1, 0.01, 197), 0.01, 0.3, 0.4]
    groups = [rng.integers(10, 40 if tender % 20 == 0 else 13) for tender in range(200)]
    rows = [
        {"tender": str(tender), "firm": firm, "won": won, "price": price, "item_code": f"{groups[tender]}00"}
        for tender, gap in enumerate(gaps)
        for firm, won, price in (
            (f"f{tender % 20}", True, 1.0),
            (f"f{(tender + 1) % 20}" if tender % 9 else "idle", False, 1 + gap),
        )
    ]
    market = table(rows, r048_min_tenders=10)
    raised = market.rows(RAISED)

    lower, upper = np.quantile(gaps, [0.25, 0.75], method="median_unbiased")
    fences = dict(market.rows("select flag, fence from {{ ref('procurement__flag_rates') }}"))
    assert (fences["R024"], fences["R058"]) == pytest.approx(
        (2.5 * lower - 1.5 * upper, 2.5 * upper - 1.5 * lower)
    )
    for flag, is_outlier in (("R024", gaps <= fences["R024"]), ("R058", gaps >= fences["R058"])):
        assert {int(row[2]) for row in raised if row[:2] == (flag, "tender")} == set(
            np.flatnonzero(is_outlier)
        )
    assert [row[::2] for row in raised if row[0] in ("R025", "R048")] == [("R025", "idle"), ("R048", "f0")]


def test_uniform_tenders_raise_nothing_and_flags_without_input_are_not_tested():
    rows = [
        {"tender": f"{modality} {n}", "modality": modality, "firm": firm, "won": firm == "A", "price": price}
        for n in range(5)
        for modality, firm, price in (("auction", "A", 1.0), ("auction", "B", 2.0), ("waiver", "A", 1.0))
    ]
    market = table(rows)
    assert market.rows(RAISED) == []
    assert [row[::2] for row in market.rows(RATES)] == [
        ("R018", 5),
        ("R024", 5),
        ("R025", 2),
        ("R028", 5),
        ("R058", 5),
    ]
