from datetime import date

import pytest

from ingest import labels
from ingest.source import Source
from tests.support.mev_files import read
from tests.support.tables import gather, saved
from warehouse.tables.labels import LABELS


def test_keys_are_lower_cased_and_other_bidders_are_not(tmp_path):
    content = "pubkey,operator,valid_from,valid_to\n0xAB12,Titan,2023,2024\nAcme,Acme Group\nB,C,2024,2023\n"
    outcome = gather(labels.read(Source(saved(tmp_path, content), "mev")))
    assert outcome.rows == [
        ("0xab12", "Titan", date(2023, 1, 1), date(2024, 12, 31)),
        ("Acme", "Acme Group", None, None),
    ]
    assert outcome.reasons == {4: "valid_to is before valid_from"}


def test_an_operator_spelled_in_two_ways_is_one(tmp_path):
    content = "bidder,operator\nA,Titan\nB,TITAN.\nC,Titan\n"
    assert set(gather(labels.read(Source(saved(tmp_path, content), "mev"))).kept["operator"]) == {"Titan"}


@pytest.mark.parametrize(("name", "keys"), [("builder-names.csv", 330), ("labels-2023-02.csv", 50)])
def test_real_lists_need_no_map(real_data, name, keys):
    outcome = gather(labels.read(Source(real_data / "mev" / name, "mev")))
    assert (outcome.kept["bidder"].n_unique(), outcome.reasons) == (keys, {})


@pytest.mark.parametrize(
    "content",
    [
        '{\n "Fir": ["0xA1", "0xa2"],\n "Yew": ["0xb1"]\n}',
        '{"0xa1": "Fir", "0xa2": "Fir", "0xb1": "Yew"}',
        '{"key": "0xa1", "name": "Fir"}\n{"key": "0xa2", "name": "Fir"}\n{"key": "0xb1", "name": "Yew"}',
    ],
)
def test_labels_as_json(tmp_path, content):
    (tmp_path / "labels.json").write_text(content)
    rows = read("labels", tmp_path / "labels.json").rows(LABELS)
    assert rows.select("bidder", "operator").rows() == [("0xa1", "Fir"), ("0xa2", "Fir"), ("0xb1", "Yew")]
