import pytest

from tests.support.adding import Desk
from warehouse.workspace import Workspace


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """The catalog is not written, since that takes most of an add and these tests read the raw files."""
    monkeypatch.setattr(Workspace, "refresh", lambda *args, **options: None)
    return Desk(tmp_path)
