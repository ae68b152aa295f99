import pytest

from tests.sync_support import device


@pytest.fixture
def laptop(tmp_path):
    with device(tmp_path / "laptop" / "memory.db") as store:
        yield store


@pytest.fixture
def desktop(tmp_path):
    with device(tmp_path / "desktop" / "memory.db") as store:
        yield store
