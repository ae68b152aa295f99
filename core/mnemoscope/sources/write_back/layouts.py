"""What write-back needs to know of a format: where each fact stands, and how to reword or remove it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence, Set
from typing import NamedTuple

from mnemoscope.sources.write_back.file_text import Splice


class Place(NamedTuple):
    text: str
    """The fact as the reader gives it."""
    start: int
    end: int


class Layout(ABC):
    """Its methods raise InvalidInputError, with the reason, for a change that the format cannot take."""

    places: Sequence[Place]
    key = ""
    """The reader's key for the file's facts, if it has one."""
    is_one_memory = False

    @abstractmethod
    def reworded(self, index: int, text: str) -> list[Splice]:
        """Splices within the fact's place. None if the file says so already."""

    @abstractmethod
    def removed(self, index: int, all_removed: Set[int]) -> list[Splice]: ...
