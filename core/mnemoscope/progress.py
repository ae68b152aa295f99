"""How long work reports itself."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with (what is being done, units done, units in all or 0). It cancels by raising CancelledError."""


def no_progress(label: str, done: int, total: int) -> None:
    """The reporter for callers that do not watch."""
