"""Mnemoscope: open, inspect and curate the memory of AI agents.

The names in `__all__` are the whole Python API, and keep working in later releases. The modules below
this one are internal.
"""

from typing import TYPE_CHECKING

from mnemoscope.errors import (
    InvalidInputError,
    MnemoscopeError,
    NotAllowedError,
    NotFoundError,
    StoreError,
    UnavailableError,
)
from mnemoscope.values import Record

if TYPE_CHECKING:
    from mnemoscope.memory import Memory

__all__ = [
    "InvalidInputError",
    "Memory",
    "MnemoscopeError",
    "NotAllowedError",
    "NotFoundError",
    "Record",
    "StoreError",
    "UnavailableError",
]


def __getattr__(name: str) -> "type[Memory]":
    # Loaded on first use, so that a command imports only the parts that it needs.
    if name != "Memory":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from mnemoscope.memory import Memory

    return Memory
