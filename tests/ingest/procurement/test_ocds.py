import gzip
import json
from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ingest.procurement.ocds.bids import rows_of
from tests.support.tables import saved
from warehouse.errors import Refused


def firms(*names):
    return [{"identifier": {"id": name}} for name in names]


def bid(names, price=None, **more):
    return {"id": names, "tenderers": firms(*names), "value": {"amount": price, "currency": "EUR"}, **more}


def award(names, **more):
    return {"id": names, "status": "active", "suppliers": firms(*names), **more}


def process(bids, awards, **more):
    return {"ocid": "ocds-1", "bids": {"details": bids}, "awards": awards, **more}


def contests(release):
    return [
        (row["item"], row["firm"], row.get("set_aside") or row["won"], row.get("price"))
        for row in rows_of(release)
    ]


SIMPLE = process([bid("A", 10), bid("B", 12.5)], [award("A")])
CASES = {
    "lots are contests of their own": (
        process(
            [bid("A", 1, relatedLots=["x"]), bid("B", 2, relatedLot="x"), bid("A", 3, relatedLots=["y"])],
            [award("B", relatedLots=[{"lotId": "x"}]), award("A", relatedLots=["y"], status="cancelled")],
        ),
        [("x", "A", False, 1), ("x", "B", True, 2), ("y", "A", "no_award", 3)],
    ),
    "a price for two lots is the price of neither": (
        process(
            [bid("A", 9, relatedLots=[1, 2])], [award("A", items=[{"relatedLot": "1"}, {"relatedLot": "2"}])]
        ),
        [("1", "A", True, None), ("2", "A", True, None)],
    ),
    "an award that names no lot makes the process one contest": (
        process([bid("A", 1, relatedLots=["x"]), bid("B", 2, relatedLots=["y"])], [award("A")]),
        [(None, "A", True, None), (None, "B", False, None)],
    ),
    "a consortium wins as one and has one price": (
        process([bid("AB", 5), bid("C", 6)], [award("B")]),
        [(None, "A", True, 5), (None, "B", True, None), (None, "C", False, 6)],
    ),
    "the related bid wins, not every bid with its supplier": (
        process([bid("A", 5, relatedLot="x"), bid("AB", 6, relatedLot="x")], [award("A", relatedBid="A")]),
        [("x", "A", True, 5), ("x", "A", False, 6), ("x", "B", False, None)],
    ),
    "invitations and expressions of interest are no bids": (
        process(
            [bid("A", 0), bid("B", status="Invited"), bid("C", submissionType="expressionOfInterest")],
            [award("A")],
        ),
        [(None, "A", True, None), (None, "B", "not_a_bid", None), (None, "C", "not_a_bid", None)],
    ),
    "nobody loses to a supplier who is not among the bids": (
        process([bid("A", 1)], [award("Z")]),
        [(None, "A", "winner_not_among_bids", 1), (None, "Z", True, None)],
    ),
    "prices in two currencies are not compared": (
        process([bid("A", 1), bid("B", value={"amount": 2, "currency": "USD"})], [award("A")]),
        [(None, "A", True, None), (None, "B", False, None)],
    ),
    "bids may sit under auctions": (
        process([], [award("A")], auctions=[{"stages": [{"bids": [bid("A", 1), bid("B", 2)]}]}]),
        [(None, "A", True, 1), (None, "B", False, 2)],
    ),
    "tenderers stand in for bids, under their registered ids": (
        process(
            [],
            [{"suppliers": {"id": "86075"}}],
            tender={"tenderers": [{"id": 86075}, {"id": "2", "name": "Beta"}, {"id": "XI-9000"}]},
            parties=[{"id": 86075, "identifier": {"scheme": "UA-EDR", "id": 7}}],
        ),
        [(None, "UA-EDR-7", True, None), (None, "Beta", False, None), (None, "XI-9000", False, None)],
    ),
}


@pytest.mark.parametrize(("release", "expected"), CASES.values(), ids=CASES)
def test_who_won_and_lost(release, expected):
    assert contests(release) == expected


def test_a_lot_is_described_by_its_items_and_its_process():
    tender = {
        "procurementMethod": "open",
        "tenderPeriod": {"endDate": "2020-12-31T23:30:00.1234567-03:00"},
        "lots": [{"id": "x", "value": {"amount": 20}}],
        "items": [
            {"relatedLot": lot, "classification": {"id": code}}
            for lot, code in (("x", 451), ("x", 452), ("y", 9))
        ],
    }
    release = process(
        [bid("A", relatedLot="x")], [award("A", lotID="x")], tender=tender, buyer={"name": "Town"}
    )
    [row] = rows_of(release)
    about = [
        row[name] for name in ("date", "buyer", "modality", "item_group", "item_code", "reference_price")
    ]
    assert about == [date(2020, 12, 31), "Town", "open", "45", None, 20]


LATER = process([{"id": "B", "value": {"amount": 12.5}}], [award("A")], date="2020-01-01T23:00:00-03:00")
EARLIER = process([bid("A", 10), bid("B", 99)], [award("A", status="pending")], date="2020-01-02T01:00:00Z")
SHAPES = {
    "bare release": json.dumps(SIMPLE, indent=2),
    "array": json.dumps([SIMPLE]),
    "release package": "\ufeff" + json.dumps({"publisher": {"name": "x"}, "releases": [SIMPLE]}),
    "record package": json.dumps(
        {"records": [{"ocid": "ocds-1", "releases": [{}], "compiledRelease": SIMPLE}]}
    ),
    "repeated line": f"{json.dumps(SIMPLE)}\n\n{json.dumps(SIMPLE)}\n",
    "releases out of order": json.dumps({"releases": [LATER, {"ocid": "planned"}, EARLIER]}),
    "a package per line": "\n".join(json.dumps({"releases": [release]}) for release in (EARLIER, LATER)),
    "gzipped": gzip.compress(json.dumps(SIMPLE).encode()),
}


@pytest.mark.parametrize("content", SHAPES.values(), ids=SHAPES)
def test_every_shape_gives_the_same_rows(read, tmp_path, content):
    layout, _, outcome = read("tenders", saved(tmp_path, content, "data.json"))
    assert layout == "ocds"
    assert outcome.kept.select("firm", "won", "price").rows() == [("A", True, 10), ("B", False, 12.5)]


def test_a_release_without_an_ocid_and_a_bid_without_a_firm_are_rejected(read, tmp_path):
    releases = [{"tender": {}}, process([bid("A"), bid("B"), bid("")], [award("A")])]
    *_, outcome = read("tenders", saved(tmp_path, json.dumps({"releases": releases})))
    assert outcome.reasons == {1: "the release has no ocid", 2: "the bid names no tenderer"}
    assert outcome.kept.height == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps(process([], [award("A")])), "lists winners only"),
        (json.dumps({"releases": [SIMPLE]})[:-30], "cut short"),
        ('{"ocid": "1", "tender": ' + "[" * 5000, "more than 100 levels"),
    ],
    ids=["awards alone", "cut short", "too deep"],
)
def test_an_unusable_file_is_refused(read, tmp_path, content, message):
    with pytest.raises(Refused, match=message):
        read("tenders", saved(tmp_path, content))


def test_a_flat_table_with_an_ocid_is_a_table(read, tmp_path):
    lines = "\n".join(json.dumps({"ocid": "1", "firm": firm, "won": firm == "A"}) for firm in "AB")
    assert read("tenders", saved(tmp_path, lines, "flat.jsonl"), tender="ocid")[0] == "table"


FIELDS = [
    "id",
    "name",
    "identifier",
    "tenderers",
    "suppliers",
    "value",
    "amount",
    "relatedLots",
    "relatedBid",
    "status",
    "items",
    "date",
]
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | st.sampled_from(["", "A", "active", "nan"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(FIELDS), inner, max_size=4),
    max_leaves=10,
)


@settings(max_examples=100, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
@given(ANYTHING, ANYTHING, ANYTHING)
def test_nobody_loses_a_lot_that_nobody_won_whatever_the_fields_hold(bids, awards, other):
    rows = list(rows_of(process([bid("A", 1), bids], [awards], tender=other, parties=other, buyer=other)))
    decided = {row["item"] for row in rows if row["won"]}
    assert all(row["item"] in decided or row["set_aside"] for row in rows)
