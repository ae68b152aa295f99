"""The SQLite store: a journal that is the truth, and the tables projected from it."""

from mnemoscope.store.connection import Store

__all__ = ["Store"]
