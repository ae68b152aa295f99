import numpy as np
import pytest

from mnemoscope.browse.ordering import KeptSorting


@pytest.mark.parametrize("dtype", [np.float64, np.uint16])
def test_a_kept_sorting_equals_a_fresh_one_as_rows_arrive_change_and_go(dtype):
    chance, kept = np.random.default_rng(1), KeptSorting()
    keys = chance.integers(50, size=400).astype(dtype)
    changed = np.where(np.arange(400) == 7, 99, keys).astype(dtype)
    for each in (keys[:0], keys[:100], keys[:100], keys[:101], keys, changed, keys[:30]):
        assert kept.of(each).tolist() == np.argsort(each, kind="stable").tolist()
