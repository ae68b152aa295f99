"""How a section declares one setting."""

from dataclasses import field
from typing import TypeVar

T = TypeVar("T", str, float, int, bool)


def setting(default: T, about: str, *, low: float = 0, high: float = 1e9, choices: tuple[str, ...] = ()) -> T:
    rules = {"type": type(default), "about": about, "low": low, "high": high, "choices": choices}
    return field(default=default, metadata=rules)
