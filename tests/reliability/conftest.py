import shutil

import pytest

from bidaudit import open_workspace
from tests.support.pipeline import add_day, write_days


@pytest.fixture(scope="session")
def days(tmp_path_factory):
    """Two simulated days, as (bids, blocks) each."""
    return list(write_days(tmp_path_factory.mktemp("files"), 2).values())


@pytest.fixture(scope="session")
def one_day(days, tmp_path_factory):
    """A workspace that has published the first of them."""
    warehouse = open_workspace(tmp_path_factory.mktemp("one-day"))
    add_day(warehouse, days[0])
    assert warehouse.run() == {}
    return warehouse


@pytest.fixture
def warehouse(one_day, tmp_path):
    """A copy of that workspace to do harm to."""
    copy = open_workspace(shutil.copytree(one_day.home, tmp_path / "home"))
    copy.connect().close()
    return copy
