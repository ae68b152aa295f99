"""`Memory.audit`: what is wrong with a project's memory files, found with no set-up."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from mnemoscope.checks.claims import claims_of
from mnemoscope.checks.values import Claim, Passage
from mnemoscope.errors import NotFoundError
from mnemoscope.review import queue
from mnemoscope.sources.loading import memory_files
from mnemoscope.sources.markdown.includes import text_at
from mnemoscope.store import Store, checkable
from mnemoscope.text import one_line
from mnemoscope.upkeep.worker import errand


@dataclass(frozen=True, order=True)
class AuditFinding:
    """One place in a memory file that needs a look."""

    file: str
    """Relative to the project, with forward slashes."""
    line: int
    kind: str
    """That of the review item that it would be: `stale`, `contradiction` and so on."""
    reference: str
    """The stale words; empty for the other kinds."""
    message: str

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("kind", "file", "line", "reference", "message")}


def audit(project: Path, *, parallel: bool = False) -> list[AuditFinding]:
    if not os.path.isdir(project):  # noqa: PTH112 - Path raises on a long name
        raise NotFoundError(f"There is no folder {project}.")
    project = project.resolve()
    prepare = partial(_check_of, project)
    with errand(prepare) if parallel else nullcontext(lambda claims: partial(prepare(), claims)) as start:
        from mnemoscope.importing import scratch_store  # while the second process is at work

        with scratch_store.store_of_project(project) as store:
            records = [each for scope in checkable.scopes(store) for each in checkable.in_scope(store, scope)]
            wait_for_stale = start([*claims_of(store, records), *_skills(project)])
            scratch_store.raise_items(store)
            found = {*_of_documents(store, project)}
        for file, line, words, message in wait_for_stale():
            found.add(AuditFinding(_relative(file, project), line, "stale", words, message))
    return sorted(found)


def _check_of(project: Path) -> Callable[[list[Claim]], Any]:
    from mnemoscope.checks.one_off import OneOffCheck  # only the process that checks need load it

    return OneOffCheck(project)


def _skills(project: Path) -> Iterator[Claim]:
    for path in memory_files(project, skills=True):
        if path.name.upper() == "SKILL.MD":
            whole = Passage(str(path), 1, sys.maxsize)
            yield Claim(str(path), text_at(path), "", path.stat().st_mtime, (whole,), is_skill=True)


def _of_documents(store: Store, project: Path) -> Iterator[AuditFinding]:
    for item in queue.pending(store):
        # Two files that have drifted apart are one finding, however many lines show it.
        for place in item.places[:1] if item.kind == "drift" else item.places:
            others = [f"{_relative(each.file, project)}:{each.line}" for each in item.places if each != place]
            message = one_line(str(item.payload.get("reason") or item.title), 300)
            message += f" (see {', '.join(others[:3])})" * bool(others)
            yield AuditFinding(_relative(place.file, project), place.line, item.kind, "", message)


def _relative(file: str, project: Path) -> str:
    return Path(os.path.relpath(file, project)).as_posix()
