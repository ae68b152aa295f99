import shutil

import pytest

from mnemoscope.store import Store
from tests.core.safety.harm import fill
from tests.support import Clock


@pytest.fixture(scope="package")
def filled(tmp_path_factory):
    with Store(tmp_path_factory.mktemp("filled") / "memory.db", clock := Clock()) as store:
        fill(store, clock)
    return store.path, clock.now


@pytest.fixture
def store(filled, tmp_path, clock):
    path, clock.now = filled
    (tmp_path / "store").mkdir()
    with Store(shutil.copy(path, tmp_path / "store"), clock) as opened:
        yield opened
