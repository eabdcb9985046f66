"""Who is who across the processes of a market."""

import pytest

from expectations.suites.ocds import NOTES
from tests.support.ocds import compiled, numbered, process, written


def party(id=None, name=None, number=None, others=()):
    identifier = {"scheme": "XX-R", "id": number}
    additional = [{"scheme": "XX-O", "id": other} for other in others]
    return {"id": id, "name": name, "identifier": identifier, "additionalIdentifiers": additional}


# Each case is a market: the tenderers of each process, and the firms that they stand for.
CASES = {
    "an identifier comes first": (
        [[party("a", "Alder", 1, [9]), party("b", "Birch", others=[2]), party(name="Cedar")]],
        [["XX-R-1", "XX-O-2", "Cedar"]],
    ),
    "an additional identifier leads to the main one": (
        [[party(number=1, others=[9])], [party(others=[9])]],
        [["XX-R-1"], ["XX-R-1"]],
    ),
    "a parent's identifier joins nobody": (
        [[party(name="North", others=[1, 7]), party(name="South", others=[1, 8])]],
        [["XX-O-7", "XX-O-8"]],
    ),
    "a placeholder joins nobody": (
        [
            [
                party(name="Alder", number="000"),
                party(name="Birch", number="000"),
                party(name="Cedar", number="N/A"),
            ]
        ],
        [["Alder", "Birch", "Cedar"]],
    ),
    "words and UUIDs in place of an identifier decide nothing": (
        [
            [{"name": name, "identifier": {"id": "not given"}} for name in ("Alder", "Birch", "Cedar")],
            [{"name": "Alder", "identifier": {"id": "12345678-aaaa-4bbb-8ccc-123456789abc"}}],
        ],
        [["Alder", "Birch", "Cedar"], ["Alder"]],
    ),
    "a name leads to its one identifier or id": (
        [
            [party(name="Álder, Ltd.", number=1), party("b-77", "Birch")],
            [party(name="ALDER LTD"), party(name="birch")],
        ],
        [["XX-R-1", "b-77"]] * 2,
    ),
    "namesakes stay apart": (
        [[party(name="Alder", number=1), party(name="Alder", number=2)], [party(name="Alder")]],
        [["XX-R-1", "XX-R-2"], ["Alder"]],
    ),
    "a lasting id leads to its identifier": (
        [[party("a", number=1)], [party("a")]],
        [["XX-R-1"], ["XX-R-1"]],
    ),
    "a short id lasts if its name stays": (
        [[party(417, "Alder, SA")], [party("417", "Alder SA")], [party(417)]],
        [["417"]] * 3,
    ),
    "ids that change names are local": (
        [
            [party("first", "Alder"), party("second", "Birch")],
            [party("first", "Cedar"), party("second", "Alder")],
        ],
        [["Alder", "Birch"], ["Cedar", "Alder"]],
    ),
    "so are ids that are new each time": (
        [[party("3f9a", "Alder")], [party("c01d", "Alder")]],
        [["Alder"], ["Alder"]],
    ),
    "and counters that restart": ([[party(1), party(2)]] * 2, [["0/1", "0/2"], ["1/1", "1/2"]]),
    "and those of eForms": ([[party("ORG-0002", "Alder"), party("ORG-0007")]], [["Alder", "0/ORG-0007"]]),
}


def firms_in(folder, tenderers, **settings):
    releases = numbered(process([{"tenderers": [each]} for each in parties], []) for parties in tenderers)
    query = "select list(firm order by row_no) from {{ ref('procurement__ocds_bids') }} group by tender order by tender"
    return [firms for (firms,) in compiled(written(folder, releases), **settings).rows(query)]


@pytest.mark.parametrize(("tenderers", "firms"), CASES.values(), ids=CASES)
def test_identity(tmp_path, tenderers, firms):
    assert firms_in(tmp_path, tenderers) == firms


def test_the_setting_overrules_the_evidence(tmp_path):
    assert firms_in(tmp_path, [[party(1)]] * 2, ocds_party_ids="lasting") == [["1"], ["1"]]
    assert firms_in(tmp_path, [[party("a", "Alder")]], ocds_party_ids="local") == [["Alder"]]


def test_a_notices_own_ids_given_as_identifiers_lead_to_its_parties(tmp_path):
    def notice(*numbers):
        parties = [party(f"ORG-000{place}", number=number) for place, number in enumerate(numbers)]
        parties[0]["roles"] = ["tenderer", "supplier"]
        bids = [{"tenderers": [{"identifier": {"id": each["id"]}}]} for each in parties]
        return process(bids, [{"id": "names no supplier"}], parties=parties)

    query = "select firm, won from {{ ref('procurement__ocds_bids') }} order by row_no"
    assert compiled(written(tmp_path, numbered([notice(1, 2), notice(3, 1)]))).rows(query) == [
        ("XX-R-1", True),
        ("XX-R-2", False),
        ("XX-R-3", True),
        ("XX-R-1", False),
    ]


def test_buyers_are_told_apart_and_a_renumbered_supplier_is_its_tenderer(tmp_path):
    releases = numbered(
        process(
            [{"tenderers": [party(name="Alder", number=1)]}],
            [{"suppliers": [party(name="ALDER", number=2)]}],
            buyer={"id": "buyer"},
            parties=[party("buyer", town)],
        )
        for town in ("Ashby", "Brill")
    )
    query = "select buyer, firm, won from {{ ref('procurement__ocds_bids') }} order by row_no"
    assert compiled(written(tmp_path, releases)).rows(query) == [
        ("Ashby", "XX-R-1", True),
        ("Brill", "XX-R-1", True),
    ]


def test_a_run_says_when_ids_were_taken_as_local_or_an_ocid_was_split(tmp_path):
    releases = [
        process([{"tenderers": [party(1)], "value": {"amount": price}}], [{"id": 1}], tender={"id": price})
        for price in (5, 6)
    ]
    market = compiled(written(tmp_path, releases))
    assert len(market.rows("from {{ ref('procurement__ocds_bids') }}")) == 2
    (local,), (split,) = market.con.execute(NOTES).fetchall()
    assert "local to a process: 2." in local
    assert "kept apart: 1, such as ocds-1." in split
