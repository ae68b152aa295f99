"""Sorting a million rows, and keeping them sorted while more arrive."""

import numpy as np

from mnemoscope.confidence.columns import Array


def sorting(keys: Array) -> Array:
    """A stable argsort."""
    if keys.dtype.kind != "f" or not len(keys):
        return np.argsort(keys, kind="stable")
    # With each key scaled to an integer above its place, one plain sort does it, several times faster.
    bits, low = len(keys).bit_length(), float(keys.min())
    scale = 2.0 ** (62 - bits) / (float(keys.max()) - low or 1)
    packed = ((keys.astype(np.float64) - low) * scale).astype(np.int64)
    packed <<= bits
    packed |= np.arange(len(keys))
    packed.sort()
    packed &= (1 << bits) - 1
    return packed


class KeptSorting:
    """Remembers its last answer, since most changes to a store move no row, or only add some."""

    def __init__(self) -> None:
        self._keys: Array = np.zeros(0)
        self._rows: Array = np.zeros(0, np.int64)

    def of(self, keys: Array) -> Array:
        known = len(self._keys)
        if not known or not np.array_equal(keys[:known], self._keys):
            self._rows = sorting(keys)
        elif known < len(keys):
            new = known + sorting(keys[known:])
            places = np.searchsorted(self._keys, keys[new], "right", self._rows)
            self._rows = np.insert(self._rows, places, new)
        self._keys = keys
        return self._rows
