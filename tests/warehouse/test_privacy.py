import pytest

from warehouse.privacy import mask_cpfs, mask_within


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("12345678909", "***.456.789-**"),
        ("JOAO DA SILVA 123.456.789-00 ME", "JOAO DA SILVA ***.456.789-** ME"),
        ("MARIA SOUZA12345678909", "MARIA SOUZA***.456.789-**"),
        ("7,12345678909,SIM", "7,***.456.789-**,SIM"),
    ],
)
def test_cpfs_are_masked(text, masked):
    assert mask_cpfs(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "12345678900",
        "00012345678909",
        "0xab12345678909c",
        "a12345678909",
        "0.12345678909",
        "04.740.714/0001-97",
    ],
)
def test_other_numbers_are_left_alone(text):
    assert mask_cpfs(text) == text


def test_nested_text_is_masked():
    assert mask_within([{"firm": "12345678909", "wins": 3}]) == [{"firm": "***.456.789-**", "wins": 3}]
