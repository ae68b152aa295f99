"""Sparing bulk work Python's garbage collector."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_PER_COLLECTION = 100_000


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """For work that holds thousands of objects and no cycle, which it would walk again and again."""
    usual = gc.get_threshold()
    if 0 < usual[0] < _OBJECTS_PER_COLLECTION:  # not while another thread's work has raised it
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        try:
            yield
        finally:
            gc.set_threshold(*usual)
    else:
        yield
