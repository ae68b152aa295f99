"""Looking at a project's memory files without touching the person's store."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from mnemoscope.detectors import upkeep as detectors
from mnemoscope.importing.reading_list import reading_list
from mnemoscope.importing.recorder import Recorder
from mnemoscope.importing.registry import Origin
from mnemoscope.importing.run import ImportRun
from mnemoscope.progress import no_progress
from mnemoscope.sources.loading import memory_files
from mnemoscope.sources.reader import Target
from mnemoscope.store import Store, places, scopes
from mnemoscope.store.changes import new_action


@contextmanager
def store_of_project(project: Path) -> Iterator[Store]:
    """A store that lasts for the block, with the project's facts."""
    origin = Origin(project.resolve(), scopes.project_of(str(project)))
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder, "scratch.db"))) as store:
        target = Target(store, "Import", "person", new_action(), "ask", False, no_progress, origin.scope)
        recorder = Recorder(store, target.action, [origin])
        ImportRun(target, recorder, asks_git=False).read(reading_list(origin, memory_files(origin.path)))
        yield store


def raise_items(store: Store) -> None:
    """Those that its documents give reason for."""
    detectors.run(store, no_progress)
    if places.indexes(store):  # nothing else in a fresh store is written back
        from mnemoscope.write_back import offers

        offers.refresh(store)
