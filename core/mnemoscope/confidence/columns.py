"""Tables as numpy columns, and copies of them in which some memories' rows are new."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Columns = Mapping[str, Array]


def with_rows(table: Columns, size: int, rows: Array, changed: Columns) -> Columns:
    """A table with a row for each memory, grown to `size`, with `changed` put at `rows`."""
    merged = dict(table)
    for name, column in table.items():
        if size == len(column) and np.array_equal(column[rows], changed[name]):
            continue  # a vote leaves most columns alone
        merged[name] = np.concatenate([column, np.zeros(size - len(column), column.dtype)])
        merged[name][rows] = changed[name]
    return merged


def with_pieces(pieces: Columns, size: int, rows: Array, changed: Columns) -> Columns:
    """A table of pieces, with those of `rows` replaced. The `row` of a changed one is a place in `rows`."""
    untouched = np.ones(size, bool)
    untouched[rows] = False
    kept = untouched[pieces["row"]]
    added = {**changed, "row": rows[changed["row"]].astype(np.int32)}
    return {name: np.concatenate([pieces[name][kept], added[name]]) for name in added}
