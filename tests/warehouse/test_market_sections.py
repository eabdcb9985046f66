from pathlib import Path

import pytest

from warehouse.errors import Refused
from warehouse.settings import Settings, parse_toml

TIMBER = b"[auctions.markets.Timber]\nlowest_wins = true\n"


def test_a_section_names_its_market_in_any_case():
    assert parse_toml(Settings, TIMBER, Path("bidaudit.toml")).params("auctions", "timber")["lowest_wins"]


def test_two_sections_for_one_market_are_refused():
    with pytest.raises(Refused, match="two sections name one market"):
        parse_toml(Settings, TIMBER + TIMBER.lower(), Path("bidaudit.toml"))
