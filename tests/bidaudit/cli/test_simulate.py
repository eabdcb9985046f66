import pytest
from click.testing import CliRunner
from numpy.random import default_rng

from bidaudit.cli import main
from bidaudit.theory import incentives, published

QUICK = {
    "construction": "--marginal beta:2,5 --rounds 200",
    "power": "--rounds 50 --trials 8",
    "surplus": "--draws 1000",
    "process-law": "--rounds 1000",
    "best-response": "--draws 1000",
    "regret": "--draws 1000",
    "inflation": "--cv 0.5 --cv 2.79 --base-rate 0.039",
}


def simulate(words, *more):
    return CliRunner().invoke(main, ["simulate", *words.split(), *map(str, more)], catch_exceptions=False)


@pytest.mark.parametrize("name", QUICK)
def test_each_prints_the_same_table_twice_and_saves_its_figure(name, tmp_path):
    result = simulate(f"{name} {QUICK[name]} --figure", tmp_path / "figure.svg")
    assert result.exit_code == 0 and "nan" not in result.stdout
    assert result.stdout == simulate(f"{name} {QUICK[name]}").stdout
    assert (" paper " in result.stdout.replace("\n", " ")) == (name != "construction")
    assert "<svg" in (tmp_path / "figure.svg").read_text()


def test_table_3_is_reproduced():
    rows = incentives.surplus(published.SURPLUS, 0.9, 400_000, default_rng(0)).rows
    assert rows.height == 8
    for column in ("coalition_gain", "seller_gain"):
        assert (rows[column] - rows[f"{column}_paper"]).abs().max() < 0.0005


def test_the_papers_values_stand_only_beside_its_own_parameters():
    lines = simulate(
        "surplus --members 4 --outsiders 1 --outsiders 3 --coupling 0 --draws 1000"
    ).stdout.splitlines()
    assert "paper" not in lines[1]
    assert [line.split()[:5] for line in lines[2:4]] == [["4", n, "0.1", "0.0000", "0.0000"] for n in "13"]


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        ("power --coupling 1.5", 2, "range"),
        ("power --coupling nan", 2, "not a number"),
        ("power --figure power.docx", 2, ".png"),
        ("construction --marginal poisson", 1, "continuous distribution"),
        ("construction --marginal beta:2", 1, "a, b"),
        ("construction --marginal beta:-1,2", 1, "a, b"),
    ],
)
def test_a_mistake_is_explained(words, status, said):
    result = simulate(words)
    assert result.exit_code == status and said in result.stderr
