"""The front door. Each part loads on first use, so that a command imports only what it needs."""

import time
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from mnemoscope.confidence.explanation import Explanation, explain
from mnemoscope.curation import edits, intake
from mnemoscope.memory import checked
from mnemoscope.paths import default_store
from mnemoscope.progress import Progress, no_progress
from mnemoscope.recall import records
from mnemoscope.store import Store, memories, scopes, undo
from mnemoscope.store.connection import real_path
from mnemoscope.times import Clock, Moment, is_moment, utc_offset
from mnemoscope.values import Kind, Record, Source, Statement, Status, Tier

if TYPE_CHECKING:
    from mnemoscope import Diagnosis, Recall, Restoration, Stats, SyncReport
    from mnemoscope.distill.rules.counting import RuleCount
    from mnemoscope.memory.agents import Agents
    from mnemoscope.memory.audit import AuditFinding
    from mnemoscope.memory.briefs import Briefs
    from mnemoscope.memory.care import Care
    from mnemoscope.memory.peers import Peers
    from mnemoscope.memory.projects import Projects
    from mnemoscope.memory.review import Review
    from mnemoscope.memory.settings import StoreSettings
    from mnemoscope.memory.sources import Sources
    from mnemoscope.recall.search import Recaller


class Memory:
    """An open store. Use it from one thread; any number of threads and processes may each open their own.

    An id may be a unique prefix. Every expected failure is a `MnemoscopeError`.
    """

    def __init__(self, store: Store) -> None:
        self._store = store

    @classmethod
    def open(cls, path: str | Path | None = None, *, clock: Clock = time.time) -> Self:
        """Open the store at `path`, by default the one that the window opens. It is made on first use."""
        if not (callable(clock) and isinstance(now := clock(), int | float) and is_moment(now)):
            raise checked.wrong("clock", clock, "a function that returns seconds since the epoch")
        return cls(Store(_store_path(path), clock))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def close(self) -> None:
        vars(self).pop("_recaller", None)
        self._store.close()

    @property
    def path(self) -> Path:
        """The store's file."""
        return self._store.path

    @cached_property
    def review(self) -> "Review":
        from mnemoscope.memory.review import Review

        return Review(self._store)

    @cached_property
    def briefs(self) -> "Briefs":
        from mnemoscope.memory.briefs import Briefs

        return Briefs(self._store)

    @cached_property
    def sources(self) -> "Sources":
        from mnemoscope.memory.sources import Sources

        return Sources(self._store)

    @cached_property
    def peers(self) -> "Peers":
        from mnemoscope.memory.peers import Peers

        return Peers(self._store)

    @cached_property
    def agents(self) -> "Agents":
        from mnemoscope.memory.agents import Agents

        return Agents(self._store)

    @cached_property
    def settings(self) -> "StoreSettings":
        from mnemoscope.memory.settings import StoreSettings

        return StoreSettings(self._store)

    @cached_property
    def projects(self) -> "Projects":
        from mnemoscope.memory.projects import Projects

        return Projects(self._store)

    @cached_property
    def care(self) -> "Care":
        from mnemoscope.memory.care import Care

        return Care(self._store)

    @cached_property
    def _recaller(self) -> "Recaller":
        from mnemoscope.recall.search import Recaller

        return Recaller(self._store)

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
            checked.some_text("text", text),
            scope=scopes.resolve(self._store, checked.path("scope", scope)),
            tags=() if tags is None else checked.strings("tags", tags),
            source=source,
            at=checked.seconds("at", at),
            strength=checked.share("strength", strength),
            conversation="" if conversation is None else checked.string("conversation", conversation),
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
        checked.seconds("until", until)  # it is passed on as given, since a bare day reaches to its end
        return self._recaller.recall(
            checked.some_text("query", query),
            k=checked.count("k", k, least=1),
            scope=checked.path("scope", scope),
            budget=checked.count("budget", budget),
            remaining=None if remaining is None else checked.share("remaining", remaining),
            since=checked.seconds("since", since),
            until=until,
        )

    def why(self, recall: "Recall", memory_id: str) -> str:
        """Why a recall did or did not serve a memory."""
        from mnemoscope.recall.reasons import why

        if not hasattr(recall, "trace"):
            raise checked.wrong("recall", recall, "what `recall` returned")
        return why(self._recaller, recall.trace, checked.memory_id(memory_id))

    def feedback(self, memory_id: str, up: bool, *, recall_id: str | None = None) -> Record:
        """Vote on a memory, or with `recall_id` on it as a hit of that recall."""
        up = checked.flag("up", up)
        recall = None if recall_id is None else checked.string("recall_id", recall_id)
        return records.feedback(self._store, checked.memory_id(memory_id), up, recall)

    def report_usage(self, recall_id: str, used_ids: Iterable[str]) -> None:
        """Say which hits of a recall were used, which tunes later ones."""
        records.report_usage(
            self._store, checked.string("recall_id", recall_id), checked.strings("used_ids", used_ids)
        )

    def get(self, memory_id: str) -> Record:
        """One memory, of any status."""
        return memories.get(self._store, checked.memory_id(memory_id))

    def explain(self, memory_id: str, *, as_of: Moment | None = None) -> Explanation:
        """A memory with the factors of its confidence, its dates and its history."""
        return explain(self._store, checked.memory_id(memory_id), checked.seconds("as_of", as_of))

    def edit(self, memory_id: str, text: str) -> Record:
        """Reword a memory. It keeps its id, evidence and history."""
        return self.get(
            edits.edit(self._store, checked.memory_id(memory_id), checked.some_text("text", text))
        )

    def archive(self, memory_id: str) -> Record:
        """Keep a memory from agents."""
        edits.set_status(self._store, [checked.memory_id(memory_id)], "archived")
        return self.get(memory_id)

    def restore(self, memory_id: str) -> Record:
        """Put a memory back in use."""
        edits.set_status(self._store, [checked.memory_id(memory_id)], "active")
        return self.get(memory_id)

    def pin(self, memory_id: str) -> Record:
        """Stop a memory from ageing, and agents from archiving it."""
        edits.set_pinned(self._store, [checked.memory_id(memory_id)], True)
        return self.get(memory_id)

    def unpin(self, memory_id: str) -> Record:
        """Let a pinned memory age again."""
        edits.set_pinned(self._store, [checked.memory_id(memory_id)], False)
        return self.get(memory_id)

    def tag(self, memory_id: str, add: Iterable[str] = (), *, remove: Iterable[str] = ()) -> Record:
        """Add tags to a memory, or take them off."""
        tags = checked.strings("add", add), checked.strings("remove", remove)
        edits.retag(self._store, [checked.memory_id(memory_id)], *tags)
        return self.get(memory_id)

    def purge(self, memory_id: str) -> list[str]:
        """Erase a memory for good, and return the files out of reach that may still hold its text."""
        return self.care.purge([checked.memory_id(memory_id)]).unreachable

    def undo(self, *, progress: Progress = no_progress) -> str:
        """Take back the person's last action, and return its name."""
        return undo.undo(self._store, checked.progress(progress))

    def redo(self, *, progress: Progress = no_progress) -> str:
        """Do again what was last undone, and return its name."""
        return undo.redo(self._store, checked.progress(progress))

    def skip_undo(self) -> str:
        """Leave the last action as it is, so that `undo` reaches earlier ones."""
        return undo.skip_undo(self._store)

    def maintain(self) -> list[str]:
        """Do all pending background work, embedding included, and return any warnings."""
        return self.care.maintain().warnings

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
        within = None if scope is None else scopes.resolve(self._store, checked.path("scope", scope))
        limit = checked.count("limit", limit)
        return list(
            memories.listed(self._store, tier=tier, kind=kind, status=status, scope=within, limit=limit)
        )

    def rules(self, *, scope: str | Path | None = None) -> "list[RuleCount]":
        """The rules about commands, each with the times that it was kept and broken."""
        from mnemoscope.distill.history import events
        from mnemoscope.distill.rules import counting

        within = scopes.resolve(self._store, checked.path("scope", scope)) if scope else None
        events.scan(self._store)
        return counting.listed(self._store, within)

    def stats(self) -> "Stats":
        """Counts of the memories."""
        return memories.stats(self._store)

    def sync(
        self,
        peer: str | Path,
        *,
        dry_run: bool = False,
        token: str = "",
        scopes: Iterable[str | Path] | None = None,
        episodes: bool | None = None,
        progress: Progress = no_progress,
    ) -> "SyncReport":
        """Exchange changes through a shared folder, a .lino file or a server's URL.

        `scopes` (empty for all) and `episodes` limit what that peer is sent, and are remembered.
        """
        from mnemoscope.sync import syncing

        where, token = checked.some_path("peer", peer), checked.string("token", token)
        return syncing.sync(
            self._store,
            where,
            dry_run=checked.flag("dry_run", dry_run),
            token=token,
            scopes=None if scopes is None else checked.paths("scopes", scopes),
            episodes=None if episodes is None else checked.flag("episodes", episodes),
            progress=checked.progress(progress),
        )

    @staticmethod
    def audit(project: str | Path = ".", *, parallel: bool = False) -> list["AuditFinding"]:
        """What is stale or at odds in a project's memory files. It needs no store, and changes nothing.

        `parallel` saves time with a second process, which `multiprocessing` starts.
        """
        from mnemoscope.memory.audit import audit

        return audit(Path(checked.some_path("project", project)).expanduser(), parallel=parallel)

    # These take a path, since they must work on a store that will not open.

    @staticmethod
    def doctor(
        path: str | Path | None = None, *, repair: bool = False, progress: Progress = no_progress
    ) -> "Diagnosis":
        """Check a store against its journal, and with `repair` rebuild what is wrong."""
        from mnemoscope.safety import doctor

        work = doctor.repair if checked.flag("repair", repair) else doctor.examine
        return work(_store_path(path), checked.progress(progress))

    @staticmethod
    def backups(path: str | Path | None = None) -> list[Path]:
        """A store's own backups, the latest first."""
        from mnemoscope.safety import backups

        return [each.path for each in backups.listed(real_path(_store_path(path)))]

    @staticmethod
    def restore_backup(
        path: str | Path | None = None, backup: str | Path | None = None, *, progress: Progress = no_progress
    ) -> "Restoration":
        """Take a store back to a backup, by default its latest automatic one."""
        from mnemoscope.safety.restore import restore

        file = None if backup is None else Path(checked.some_path("backup", backup))
        return restore(_store_path(path), file, checked.progress(progress))


def _store_path(path: str | Path | None) -> Path:
    name = checked.path("path", path)
    if name is not None and (name in ("", ":memory:") or "\0" in name):
        raise checked.wrong("path", path, "the name of a file")
    return Path(name or default_store())
