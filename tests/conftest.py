from pathlib import Path

import pytest
from filelock import FileLock

from bidaudit import open_workspace
from tests.support.watched import watched

REAL_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def real_data():
    """Other people's data sets, which the project may read but not redistribute."""
    if not REAL_DATA.is_dir():
        pytest.skip("the real data sets are not beside this checkout")
    return REAL_DATA


@pytest.fixture(scope="session")
def demo(tmp_path_factory, worker_id):
    """The demo's workspace, built once for all test processes. Tests only read it."""
    folder = tmp_path_factory.getbasetemp()
    home = (folder if worker_id == "master" else folder.parent) / "demo"
    with FileLock(home.with_suffix(".lock")):
        if not home.exists():
            assert watched(home, "demo").returncode == 0
    return open_workspace(home)
