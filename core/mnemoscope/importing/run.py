"""One pass over some files: each is detected, read, and its items sent where they belong."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from mnemoscope.collector import collecting_rarely
from mnemoscope.curation.statements import clean
from mnemoscope.errors import InvalidInputError, UnavailableError
from mnemoscope.importing import bookmarks, formats
from mnemoscope.importing.batches import Batches
from mnemoscope.importing.edited_rows import ExportedRows, PlainRows
from mnemoscope.importing.facts import take_facts
from mnemoscope.importing.line_dates import dated_by_git
from mnemoscope.importing.reading_list import ToRead
from mnemoscope.importing.recorder import FileReading, Recorder
from mnemoscope.importing.registry import Origin
from mnemoscope.sources import walking
from mnemoscope.sources.reader import Applied, Bookmark, Exported, Fact, Item, Notice, Skip, Target
from mnemoscope.sources.report import ImportReport
from mnemoscope.sources.source_file import SourceFile
from mnemoscope.store import scopes
from mnemoscope.store.checkpoints import checkpointing_aside
from mnemoscope.text import normalised
from mnemoscope.values import TIER_OF, Statement

_ITEMS_PER_PROGRESS = 256
_FILES_PER_TRANSACTION = 500
_MOST_WARNINGS = 20


@contextmanager
def naming_failures(name: Path | str) -> Iterator[None]:
    try:
        yield
    except InvalidInputError as error:
        raise InvalidInputError(f"Cannot import {name}. {error}") from error
    except OSError as error:
        raise UnavailableError(f"Cannot read {name}: {error.strerror or error}.") from error


class ImportRun:
    def __init__(self, target: Target, recorder: Recorder, *, asks_git: bool = True) -> None:
        self._target, self._asks_git = target, asks_git
        self._recorder = recorder
        self._batches = Batches(target, recorder.write, lambda: target.progress(*self._progress))
        self._resolve_scope = lru_cache(maxsize=1024)(partial(scopes.resolve, target.store))
        self._seen: set[str] = set()
        self._done = self._total = 0
        self._progress = ("Reading", 0, 0)

    def read(self, found: Sequence[ToRead], between: Callable[[], object] | None = None) -> ImportReport:
        """Memory files come first. `between` is called once they have given something, if more follows."""
        sized = [(each, _size(each.path)) for each in found]
        self._total = sum(size for _, size in sized)
        first, rest = ([pair for pair in sized if pair[0].is_memory_file == early] for early in (True, False))
        with collecting_rarely(), checkpointing_aside(self._target.store):
            self._read_all(first)
            if between and first and rest:
                self._commit()
                if self._recorder.report().changed_anything:
                    between()
            self._read_all(rest)
            self._commit()
        return self._recorder.report()

    def _read_all(self, sized: Sequence[tuple[ToRead, int]]) -> None:
        for (origin, path, included_by), size in sized:
            before = self._done
            self._report_progress(path.name, 0)
            self._read_path(origin, path, included_by)
            self._done = before + size
            if self._recorder.waiting >= _FILES_PER_TRANSACTION:
                self._commit()

    def _commit(self) -> None:
        self._batches.flush()
        with self._batches.transaction():
            pass  # which writes the records of files that gave no statement

    def _report_progress(self, name: str, position: int) -> None:
        self._progress = (f"Reading {name}", (self._done + position) // 1024, self._total // 1024)
        self._target.progress(*self._progress)

    def _read_path(self, origin: Origin, path: Path, included_by: str) -> None:
        reading = self._recorder.begin(origin, path)
        named = path == origin.path and self._target.actor == "person"
        try:
            with self._guarding(reading, path, named=named):
                if reason := self._reason_to_pass_over(path, named=named):
                    reading.report.skips[reason] += 1
                else:
                    self._read_file(replace(origin.open(path), included_by=included_by), reading)
        except (InvalidInputError, UnavailableError):
            if self._recorder.abandon():
                self._commit()
            raise
        self._recorder.finish()

    def _reason_to_pass_over(self, path: Path, *, named: bool) -> str:
        if path.is_dir() and not path.is_symlink():
            return "folder that cannot be listed"
        if not path.is_file():
            return "link to a folder" if path.is_dir() else "broken link or special file"
        real = path.resolve()
        if walking.belongs_to_store(real, self._target.store.path.resolve()):
            return "this store's own file"
        if walking.is_private(real.name) and not named:
            return "account file, left unopened"
        if str(real) in self._seen or (path.suffix == ".zst" and str(real.with_suffix("")) in self._seen):
            return "file that was read under another name"
        return ""

    @contextmanager
    def _guarding(self, reading: FileReading, name: Path | str, *, named: bool) -> Iterator[None]:
        """A file that fails gives nothing more. That is an error if it was named, and otherwise a skip."""
        try:
            with naming_failures(name):
                yield
        except (InvalidInputError, UnavailableError) as error:
            self._batches.drop(reading.report)
            reading.bookmark = None
            message = clean(str(error))
            if reading.report.changed_anything:
                message += " What came before the fault was imported; undo takes it back."
            if named:
                raise type(error)(message) from error
            reading.report.skips["file that cannot be read"] += 1
            reading.report.warnings.append(message)

    def _read_file(self, source: SourceFile, reading: FileReading) -> None:
        if walking.is_zip(source):
            self._read_zip(source, reading)
        elif formats.is_empty(source):
            reading.report.skips["empty file"] += 1
        elif reader := formats.detect(source):
            source.check_packing()
            self._seen.add(source.origin)
            source.date_order, source.resolve_scope = reading.origin.date_order, self._resolve_scope
            if reading.resume and source.path:
                reading.resumed = bookmarks.resume(source, reading.resume)
            if reader.apply:
                self._batches.flush()
            self._take(reader.items(source, self._target), source, reading)
            reading.report.formats[reader.name_for(source) if reader.name_for else reader.name] += 1
            for notice in source.encoding_notices():
                _note(Notice(notice), source, reading.report)
        else:
            reading.report.skips[formats.UNKNOWN] += 1

    def _read_zip(self, archive: SourceFile, reading: FileReading) -> None:
        with walking.members_of(archive) as members:
            members.reverse()
            while members:  # each is dropped once read, with what it cached
                member = members.pop()
                self._report_progress(member.name, 0)
                with self._guarding(reading, member.origin, named=False):
                    if walking.is_private(member.name):
                        reading.report.skips["account file, left unopened"] += 1
                    else:
                        self._read_file(member, reading)
                self._batches.flush()  # so that a later member's fault drops nothing of this one
                self._done += member.packed if archive.path else 0

    def _take(self, items: Iterable[Item], source: SourceFile, reading: FileReading) -> None:
        report, scope = reading.report, reading.origin.scope
        facts: list[Fact] = []
        repeats: Counter[int] = Counter()
        plain = PlainRows(self._batches, source.origin, report)
        exported = ExportedRows(self._batches, source.origin, report)
        for count, item in enumerate(items, 1):
            if isinstance(item, Statement):
                said = _placed(item, source, scope)
                if said.ref:
                    self._batches.add(said, said.ref, report)
                else:
                    plain.add(said, _content_ref(said, repeats))
            elif isinstance(item, Fact):
                facts.append(replace(item, statement=_placed(item.statement, source, scope)))
            elif isinstance(item, Exported):
                exported.add(Exported(_placed(item.statement, source, scope), item.memory_id))
            elif isinstance(item, Bookmark):
                reading.bookmark = bookmarks.stored(source, item) if source.path else None
            else:
                _note(item, source, report)
            if count % _ITEMS_PER_PROGRESS == 0:
                share = source.packed / max(source.size, 1) if source.packed else 1
                self._report_progress(source.name, int(source.position * share))
        plain.finish()
        exported.finish()
        if facts and self._asks_git and source.path:
            facts = dated_by_git(source.path, facts)
        if facts:
            take_facts(self._batches, source.origin, facts, report)


def _note(item: Skip | Notice | Applied, source: SourceFile, report: ImportReport) -> None:
    if isinstance(item, Skip):
        if item.count:
            report.skips[item.reason] += item.count
    elif isinstance(item, Applied):
        report.include(ImportReport(item.added, 0, item.revised, item.unchanged, item.conflicts))
    elif len(report.warnings) < _MOST_WARNINGS:
        report.warnings.append(clean(f"{source.origin}: {item.message}"))


def _placed(said: Statement, source: SourceFile, scope: str | None) -> Statement:
    if said.origin and scope is None:
        return said
    return replace(said, scope=scope or said.scope, origin=said.origin or source.origin)


def _content_ref(said: Statement, repeats: Counter[int]) -> str:
    """A ref that a moved or copied file gives again. Equal episodes are told apart by their count."""
    place = f"{said.scope}\0{said.conversation}\0{said.at}"
    ref = f"{said.kind}\0{said.source}\0{said.speaker}\0{place}\0{normalised(said.text)}"
    if TIER_OF[said.kind] == "episodic":
        repeats[hash(ref)] += 1
        return f"{ref}\0{repeats[hash(ref)]}"
    return ref


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0  # reading it reports why
