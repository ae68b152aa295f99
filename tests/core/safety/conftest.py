import pytest

from tests.core.safety.harm import fill


@pytest.fixture
def store(store, clock):
    fill(store, clock)
    return store
