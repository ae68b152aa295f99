"""The Python API: a small front over the library."""

import os
import reprlib
import time
from collections.abc import Hashable, Iterable, Mapping
from datetime import date
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Self, SupportsInt

from mnemoscope import upkeep
from mnemoscope.confidence.explanation import Explanation, explain
from mnemoscope.curation import edits, intake, votes
from mnemoscope.errors import InvalidInputError
from mnemoscope.paths import default_store
from mnemoscope.store import Store, memories, purge, scopes, undo
from mnemoscope.text import storable
from mnemoscope.times import Clock, Moment, is_moment, to_seconds, utc_offset
from mnemoscope.values import Kind, Record, Source, Statement, Status, Tier

if TYPE_CHECKING:
    from mnemoscope.recall.search import Recall, Recaller


class Memory:
    """An open store. Use it from one thread; any number of threads and processes may each open their own.

    An id may be a unique prefix. Every expected failure is a `MnemoscopeError`.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._recaller: Recaller | None = None

    @classmethod
    def open(cls, path: str | Path | None = None, *, clock: Clock = time.time) -> Self:
        """Open the store at `path`, by default the one that the window opens. It is made on first use."""
        name = _path("path", path)
        if name is not None and (name in ("", ":memory:") or "\0" in name):
            raise _wrong("path", path, "the name of a file")
        if not (callable(clock) and isinstance(now := clock(), int | float) and is_moment(now)):
            raise _wrong("clock", clock, "a function that returns seconds since the epoch")
        return cls(Store(name or default_store(), clock))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def close(self) -> None:
        self._recaller = None
        self._store.close()

    def remember(
        self,
        text: str,
        *,
        source: Source = "user",
        scope: str | Path | None = None,
        tags: Iterable[str] | None = None,
        at: Moment | None = None,
        conversation: str | None = None,
        strength: float = 1.0,
    ) -> Record:
        """Store a fact, or add evidence to one that is known."""
        statement = Statement(
            _text("text", text),
            scope=scopes.resolve(self._store, _path("scope", scope)),
            tags=() if tags is None else _strings("tags", tags),
            source=source,
            at=_seconds("at", at),
            strength=_share("strength", strength),
            conversation="" if conversation is None else _string("conversation", conversation),
            utc_offset=utc_offset(at),
        )
        return intake.remember(self._store, statement, "agent" if source == "agent" else "person")

    def recall(
        self,
        query: str,
        k: int | None = None,
        *,
        scope: str | Path | None = None,
        budget: int | None = None,
        remaining: float | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
    ) -> "Recall":
        """The memories that bear on `query`, the best first."""
        from mnemoscope.recall.search import Recaller

        _seconds("until", until)  # it is passed on as given, since a bare day reaches to its end
        self._recaller = self._recaller or Recaller(self._store)
        return self._recaller.recall(
            _text("query", query),
            k=_count("k", k, least=1),
            scope=_path("scope", scope),
            budget=_count("budget", budget),
            remaining=None if remaining is None else _share("remaining", remaining),
            since=_seconds("since", since),
            until=until,
        )

    def feedback(self, memory_id: str, up: bool, *, recall_id: str | None = None) -> Record:
        """Vote on a memory, or with `recall_id` on it as a hit of that recall."""
        if not isinstance(up, Hashable) or up not in (True, False):  # "down" would count as true
            raise _wrong("up", up, "True or False")
        recall = None if recall_id is None else _string("recall_id", recall_id)
        return votes.feedback(self._store, _id(memory_id), up, recall)

    def report_usage(self, recall_id: str, used_ids: Iterable[str]) -> None:
        """Say which hits of a recall were used, which tunes later ones."""
        from mnemoscope.recall.records import report_usage

        report_usage(self._store, _string("recall_id", recall_id), _strings("used_ids", used_ids))

    def get(self, memory_id: str) -> Record:
        return memories.get(self._store, _id(memory_id))

    def explain(self, memory_id: str, *, as_of: Moment | None = None) -> Explanation:
        """A memory with the factors of its confidence, its dates and its history."""
        return explain(self._store, _id(memory_id), _seconds("as_of", as_of))

    def edit(self, memory_id: str, text: str) -> Record:
        return self.get(edits.edit(self._store, _id(memory_id), _text("text", text)))

    def archive(self, memory_id: str) -> Record:
        edits.set_status(self._store, [_id(memory_id)], "archived")
        return self.get(memory_id)

    def restore(self, memory_id: str) -> Record:
        edits.set_status(self._store, [_id(memory_id)], "active")
        return self.get(memory_id)

    def pin(self, memory_id: str) -> Record:
        edits.set_pinned(self._store, [_id(memory_id)], True)
        return self.get(memory_id)

    def unpin(self, memory_id: str) -> Record:
        edits.set_pinned(self._store, [_id(memory_id)], False)
        return self.get(memory_id)

    def purge(self, memory_id: str) -> list[str]:
        """Erase a memory for good, and return the files out of reach that may still hold its text."""
        return purge.purge(self._store, [_id(memory_id)]).unreachable

    def undo(self) -> str:
        """Take back the person's last action, and return its name."""
        return undo.undo(self._store)

    def redo(self) -> str:
        return undo.redo(self._store)

    def maintain(self) -> list[str]:
        """Do all pending background work, embedding included, and return any warnings."""
        return upkeep.maintain(self._store).warnings

    def records(
        self,
        *,
        tier: Tier | None = None,
        kind: Kind | None = None,
        status: Status | None = "active",
        scope: str | Path | None = None,
        limit: int | None = None,
    ) -> list[Record]:
        """The memories that pass the filters, the latest first."""
        within = None if scope is None else scopes.resolve(self._store, _path("scope", scope))
        limit = _count("limit", limit)
        return list(
            memories.listed(self._store, tier=tier, kind=kind, status=status, scope=within, limit=limit)
        )


def _wrong(name: str, value: object, expected: str) -> InvalidInputError:
    return InvalidInputError(f"`{name}` must be {expected}, not {reprlib.repr(value)}.")


def _string(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise _wrong(name, value, "a string")
    return storable(value)


def _text(name: str, value: object) -> str:
    if not (text := _string(name, value)).strip():
        raise _wrong(name, value, "some text")
    return text


def _id(value: object) -> str:
    if not isinstance(value, str):
        raise _wrong("memory_id", value, "a string, such as a record's `id`")
    return storable(value)


def _strings(name: str, value: object) -> tuple[str, ...]:
    """A lone string counts as a list of one."""
    if isinstance(value, bytes | Mapping) or not isinstance(value, Iterable):
        raise _wrong(name, value, "a list of strings")
    given = [value] if isinstance(value, str) else value
    return tuple(_string(f"{name}[{place}]", each) for place, each in enumerate(given))


def _path(name: str, value: object) -> str | None:
    if isinstance(value, os.PathLike):
        return str(Path(os.fsdecode(value)).expanduser().absolute())
    if value is None or isinstance(value, str):
        return value
    raise _wrong(name, value, "a string or a path")


def _count(name: str, value: object, least: int = 0) -> int | None:
    if value is None:
        return None
    is_whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if is_whole and isinstance(value, SupportsInt) and not isinstance(value, bool) and int(value) >= least:
        return min(int(value), 2**62)
    raise _wrong(name, value, f"a whole number from {least}")


def _share(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or value < 0 or not value <= 1:
        raise _wrong(name, value, "a number from 0 to 1")
    return float(value)


def _seconds(name: str, value: object) -> float | None:
    if value is None:
        return None
    expected = "a datetime, a date, ISO 8601 text or seconds since the epoch, in the years 1000 to 9000"
    if isinstance(value, bool) or not isinstance(value, str | date | Real):
        raise _wrong(name, value, expected)
    try:
        return to_seconds(float(value) if isinstance(value, Real) else value)
    except (InvalidInputError, OverflowError):
        raise _wrong(name, value, expected) from None
