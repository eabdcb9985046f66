"""The macro that cleans firm ids, against published vectors and python-stdnum."""

import string

import duckdb
import jinja2
import polars as pl
import pytest
from numpy.random import default_rng
from stdnum.br import cnpj, cpf

from warehouse.code import DBT_PROJECT

MACROS = "".join(path.read_text() for path in (DBT_PROJECT / "macros" / "procurement").glob("*.sql"))
VALID = [
    "12ABC34501DE35",
    "1345C3A5000106",
    "R55231B3000757",
    "ABCDEFGHIJKL80",
    "00000000000191",
    "90021382000122",
]
VALID += ["90024778000123", "90025108000121", "90025255000100", "90024420000109", "04740714000197"]
INVALID = [
    "R55231B3000700",
    "90025108000101",
    "900252550001",
    "900244200001A2",
    "00000000000000",
    "1345c3A5000106",
]


def cleaned(written, *, rules=True, grain="establishment"):
    template = jinja2.Template(MACROS + "{{ cleaned_ids('ids', rules) }}")
    with duckdb.connect() as con:
        con.register("ids", pl.DataFrame({"written": written}))
        rows = con.execute(template.render(rules=rules, setting=lambda name: repr(grain))).fetchall()
    return {written: (kind, firm) for written, kind, firm in rows}


def test_the_published_vectors():
    assert cleaned(VALID) == {number: ("cnpj", number) for number in VALID}
    assert [firm for _, firm in cleaned(INVALID).values()] == [None] * len(INVALID)


def test_ids_as_sources_and_spreadsheets_write_them():
    expected = {
        "00.000.000/E08G-12": ("cnpj", "00000000E08G12"),
        "BR-CNPJ-04740714000197": ("cnpj", "04740714000197"),
        "12345678E00131": ("cnpj", "12345678E00131"),
        "4740714000197": ("restored_cnpj", "04740714000197"),
        "191": ("restored_cnpj", "00000000000191"),
        "111.444.777-35": ("cpf", "11144477735"),
        "1234567890": ("cpf", "01234567890"),
        "000.000.001-91": ("cpf", "00000000191"),
        "00000000191": ("cnpj_or_cpf", "00000000191"),
        "04.740.714": ("raiz", "04740714"),
        "ESTRANG0014259": ("foreign", "ESTRANG0014259"),
        "DE-123456789": ("foreign", "DE-123456789"),
        "-11": ("sentinel", None),
        "-1": ("sentinel", None),
        "000000000000-2": ("sentinel", None),
        "99999999999": ("sentinel", None),
        "***.456.789-**": ("masked", None),
        "1,23457E+13": ("scientific", None),
        "047407140001970": ("invalid", None),
    }
    assert cleaned(list(expected)) == expected


@pytest.mark.parametrize(
    ("options", "firms"),
    [
        ({"grain": "raiz"}, ["04740714", "11144477735", "ESTRANG0014259", None, None]),
        ({"rules": False}, ["4740714000197", "11144477735", "ESTRANG0014259", "-11", None]),
    ],
)
def test_the_settings(options, firms):
    written = ["4740714000197", "11144477735", "ESTRANG0014259", "-11", "1.23457E+13"]
    found = cleaned(written, **options)
    assert [found[each][1] for each in written] == firms


@pytest.mark.parametrize(
    ("reference", "alphabet", "length", "kinds"),
    [
        (cnpj, string.digits + string.ascii_uppercase, 12, {"cnpj"}),
        (cpf, string.digits, 9, {"cpf", "cnpj_or_cpf"}),
    ],
)
def test_check_digits_agree_with_stdnum(reference, alphabet, length, kinds):
    stems = ["".join(stem) for stem in default_rng(0).choice(list(alphabet), (60, length))]
    numbers = [f"{stem}{check:02d}" for stem in stems for check in range(100)]
    accepted = {number for number, (kind, _) in cleaned(numbers).items() if kind in kinds}
    assert accepted == set(filter(reference.is_valid, numbers))
    assert len(accepted) == len(stems)


def test_an_id_that_is_valid_as_both_is_the_cnpj_that_is_also_written_in_full():
    assert cleaned(["40188000100"]) == {"40188000100": ("cnpj_or_cpf", "40188000100")}
    assert cleaned(["40188000100", "00040188000100"])["40188000100"] == ("restored_cnpj", "00040188000100")
