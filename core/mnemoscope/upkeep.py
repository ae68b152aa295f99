"""The background work on a store. A lease lets one process at a time do it."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from typing import Protocol

import filelock

from mnemoscope.errors import CancelledError, MnemoscopeError
from mnemoscope.progress import Progress, no_progress
from mnemoscope.store import Store, purge

log = logging.getLogger(__name__)

STEPS = {
    "watch": "sources.upkeep",
    "sync": "sync.upkeep",
    "index": "recall.upkeep",
    "review": "review.upkeep",
    "skills": "distill.skills.upkeep",
    "insights": "distill.insights.upkeep",
    "backup": "safety.upkeep",
}
"""In their order of work: each module is a `Step`."""


class Step(Protocol):
    def is_due(self, store: Store) -> bool:
        """Whether enough has happened to run unasked. An idle window polls this, so it must be cheap."""

    def run(self, store: Store, progress: Progress) -> "StepReport":
        """Do all that is pending, however little, in short transactions."""


@dataclass
class StepReport:
    counts: dict[str, int] = field(default_factory=dict)
    """What was done, such as {"embedded": 120}."""
    warnings: list[str] = field(default_factory=list)


def due_steps(store: Store) -> list[str]:
    return [] if store.read_only else [name for name in STEPS if _step(name).is_due(store)]


def maintain(
    store: Store, progress: Progress = no_progress, steps: Sequence[str] = tuple(STEPS)
) -> StepReport:
    """Do all pending work now, waiting for any other process that is at it."""
    with _lease(store, progress):
        return _run(store, progress, steps, only_due=False)


def run_due(store: Store, progress: Progress = no_progress) -> StepReport:
    """Do the work that is due, unless another process is at it."""
    try:
        with _lock(store).acquire(blocking=False):
            return _run(store, progress, tuple(STEPS), only_due=True)
    except filelock.Timeout:
        return StepReport()


def _run(store: Store, progress: Progress, steps: Sequence[str], *, only_due: bool) -> StepReport:
    report = StepReport()
    for name in steps:
        if only_due and not _step(name).is_due(store):
            continue
        try:
            done = _step(name).run(store, progress)
        except CancelledError:
            raise
        except MnemoscopeError as error:
            if store.read_only:
                raise
            log.warning("Upkeep step %s failed: %s", name, error)
            done = StepReport(warnings=[str(error)])
        report.counts |= done.counts
        report.warnings += done.warnings
    purge.scrub(store)
    return report


def _step(name: str) -> Step:
    step: Step = import_module(f"mnemoscope.{STEPS[name]}")
    return step


def _lock(store: Store) -> filelock.BaseFileLock:
    # The system releases a file lock when its process dies, so a lease never outlives its holder.
    return filelock.FileLock(f"{store.path}-upkeep.lock", mode=0o600)


@contextmanager
def _lease(store: Store, progress: Progress) -> Iterator[None]:
    with store.writing():  # a read-only store is refused before a lock file is made beside it
        lock = _lock(store)
    while True:
        try:
            lock.acquire(timeout=0.25)
            break
        except filelock.Timeout:
            progress("Waiting for another process's upkeep", 0, 0)
    try:
        yield
    finally:
        lock.release()
