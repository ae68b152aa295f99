"""The background step that checks each project whose memories or repository have changed."""

import json
from collections import Counter
from pathlib import Path

from mnemoscope.errors import UnavailableError
from mnemoscope.progress import Progress, StepReport
from mnemoscope.store import Store, checkable, journal, scopes

_CURSOR, _WATCHED, _FAILED = "checks.pos", "checks.watched", "checks.failed"

Stamps = dict[str, int]
"""Files whose change means that a repository has moved, each with its time."""


def is_due(store: Store) -> bool:
    """It costs a few `stat` calls for each project, and starts no git."""
    return bool(_changed_memories(store) or any(map(_has_moved, _watched(store).values())))


def run(store: Store, progress: Progress) -> StepReport:
    pos, changed, watched = journal.last_pos(store), _changed_memories(store), _watched(store)
    report, counts = StepReport(), Counter({"checked": 0, "stale": 0})
    # What is stale can come back with a file that git has not seen yet.
    changed |= set(checkable.with_stale_items(store))
    # A failure makes nothing due, which would repeat it without end, but any later run tries again.
    changed |= set(failed_before := json.loads(store.meta(_FAILED, "[]")))
    every, now_watched, failed = checkable.scopes(store), {}, []
    for done, scope in enumerate(every):
        progress("Checking memories against their projects", done, len(every))
        if scope in watched and scope not in changed and not _has_moved(watched[scope]):
            now_watched[scope] = watched[scope]
        elif (folder := scopes.folder_of(scope)) and folder not in (Path.home(), folder.parent):
            from mnemoscope.checks import project
            from mnemoscope.checks.checkout import Checkout

            try:
                checkout = Checkout(folder)
                now_watched[scope] = {str(file): _stamp(str(file)) for file in checkout.telltales()}
                counts.update(project.check(store, scope, checkout))
            except UnavailableError as error:
                report.warnings.append(str(error))
                failed.append(scope)
    if (str(pos), now_watched, failed) != (store.meta(_CURSOR), watched, failed_before):
        with store.writing():
            store.set_meta(_CURSOR, str(pos))
            store.set_meta(_WATCHED, json.dumps(now_watched))
            store.set_meta(_FAILED, json.dumps(failed))
    report.counts |= counts
    return report


def _changed_memories(store: Store) -> set[str]:
    return set(checkable.changed_since(store, int(store.meta(_CURSOR) or 0)))


def _watched(store: Store) -> dict[str, Stamps]:
    return dict(json.loads(store.meta(_WATCHED, "{}")))


def _has_moved(stamps: Stamps) -> bool:
    return any(_stamp(file) != stamp for file, stamp in stamps.items())


def _stamp(file: str) -> int:
    try:
        return Path(file).stat().st_mtime_ns
    except OSError:
        return 0
