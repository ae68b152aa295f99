"""Facts that can be edited in their file: telling an edit from a new fact, and revising its memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from mnemoscope.curation import edits, intake, votes
from mnemoscope.curation.statements import Prepared, clean, prepare
from mnemoscope.errors import InvalidInputError
from mnemoscope.review.screening import inherited_reason
from mnemoscope.sources.batches import BATCH, Batches, reason_for
from mnemoscope.sources.likeness import pair_alike
from mnemoscope.sources.reader import Fact, Target
from mnemoscope.sources.report import ImportReport
from mnemoscope.store import Store, journal, memories
from mnemoscope.store.bodies import DETAIL, text_in
from mnemoscope.store.changes import Change
from mnemoscope.store.fold import MemoryState, fold
from mnemoscope.store.journal import Entry
from mnemoscope.store.revisions import Revision, first_revision_id
from mnemoscope.sync.settling import settle
from mnemoscope.text import digest, normalised

_MOST_VOTES = 10_000


@dataclass(slots=True)
class _Line:
    fact: Fact
    prepared: Prepared
    ref: str
    key: str | None
    memory: str = ""
    edited: bool = False

    @property
    def text(self) -> str:
        return str(self.prepared.body["text"])


def outside_version(store: Store, state: MemoryState, path: str) -> Revision:
    """The revision of a memory whose text the file at `path` had when it was last read or written."""
    sql = "SELECT wording FROM source_facts JOIN refs USING (ref, memory) WHERE memory = ? AND path = ?"
    return _latest(state, store.column(sql, (state.id, clean(path))))


def record_wording(
    store: Store, change: Change, path: str, memory_id: str, fact: Fact, revision_id: str
) -> None:
    """Note that the file now words a revision of a memory as `fact`, so that reading it adds nothing."""
    line = _line(fact, store.clock())
    line.memory = memory_id
    _observe_wording(change, memories.state(store, memory_id), line, stands_for=revision_id)
    _list(store, clean(path), [line])


def take_facts(batches: Batches, path: str, facts: Sequence[Fact], report: ImportReport) -> None:
    """Bring the store in line with all the facts of one file. One that left the file stays in the store."""
    target, store, path = batches.target, batches.target.store, clean(path)
    lines = _lines(facts, store.clock(), report)
    batches.flush()
    with store.reading():
        left = _recognise(store, path, lines)
    for start in range(0, len(lines), BATCH):
        target.progress(target.label, start, len(lines))
        with batches.transaction() as change:
            _take(batches, change, path, lines[start : start + BATCH], report)
            if change and start + BATCH >= len(lines):
                store.execute_many(
                    "DELETE FROM source_facts WHERE path = ? AND ref = ?", [(path, ref) for ref in left]
                )


def _line(fact: Fact, now: float) -> _Line:
    said = fact.statement
    prepared = prepare(said, now)
    ref = digest("fact", said.scope, said.kind, said.status, normalised(prepared.body["text"]))
    return _Line(fact, replace(prepared, ref=ref), ref, digest(fact.key) if fact.key else None)


def _lines(facts: Sequence[Fact], now: float, report: ImportReport) -> list[_Line]:
    lines: dict[str, _Line] = {}
    for fact in facts:
        try:
            line = _line(fact, now)
        except InvalidInputError as error:
            report.skips[reason_for(fact.statement, error)] += 1
            continue
        report.unchanged += lines.setdefault(line.ref, line) is not line
    return list(lines.values())


def _recognise(store: Store, path: str, lines: Sequence[_Line]) -> set[str]:
    """Give the lines that are known or edited their memory, and return the refs that left the file."""
    held = "FROM source_facts f JOIN memories m ON m.id = memory WHERE"
    before: dict[str, str] = dict(store.query(f"SELECT ref, memory {held} path = ?", (path,)))
    known = intake.memories_by_ref(store, [line.ref for line in lines])
    by_text = intake.memories_by_key(store, [line.prepared.key for line in lines if line.prepared.key])
    left = before.keys() - {line.ref for line in lines}
    taken = {known[line.ref] for line in lines if line.ref in known and line.ref in before}
    vanished = {before[ref] for ref in left} - taken
    # A wording whose import or write-back was undone is not one that the file can go back from.
    reworded = set(intake.memories_by_ref(store, list(left)).values())
    for line in lines:
        if line.ref in known:
            line.memory = known[line.ref]
            line.edited = line.memory in vanished and line.memory in reworded
            vanished.discard(line.memory)
            taken.add(line.memory)
    appeared = []
    # A text that must be held cannot be let in as a revision of a memory in use.
    for line in (each for each in lines if not each.memory and not _is_suspect(store, each.prepared)):
        same = by_text.get(line.prepared.key or "")
        by_key = line.key and store.value(f"SELECT memory {held} f.key = ?", (line.key,))
        memory = before.get(line.ref) or by_key or (same if same in vanished else None)
        if memory and memory not in taken:
            line.memory, line.edited = memory, True
            taken.add(memory)
        elif not line.key and not same:
            appeared.append(line)
    _pair(store, path, sorted(vanished - taken), appeared)
    return left


def _is_suspect(store: Store, prepared: Prepared) -> bool:
    return bool(prepared.held_because or inherited_reason(store, prepared.body))


def _pair(store: Store, path: str, vanished: list[str], appeared: list[_Line]) -> None:
    states = [memories.state(store, memory) for memory in vanished] if appeared else []
    old = [outside_version(store, state, path).values["text"] for state in states]
    for was, now in pair_alike(old, [line.text for line in appeared]):
        if states[was].kind == appeared[now].fact.statement.kind:
            appeared[now].memory, appeared[now].edited = states[was].id, True


def _take(
    batches: Batches, change: Change | None, path: str, lines: Sequence[_Line], report: ImportReport
) -> None:
    target, store = batches.target, batches.target.store
    others = [line for line in lines if not line.edited]
    for line in lines:
        if line.edited:
            _revise(target, change, path, line, report)
    for line, taken in zip(others, batches.take_in(change, [each.prepared for each in others]), strict=True):
        line.memory = taken.id
        report.count(taken.outcome)
    if change is None:
        return
    sql = "SELECT m.id, conflict FROM json_each(?) JOIN memories m ON m.id = value"
    conflict_of = dict(store.query(sql, (journal.to_json([line.memory for line in lines]),)))
    present = [line for line in lines if line.memory in conflict_of]
    for line in present:
        if conflict_of[line.memory] and target.on_conflict != "ask":
            state = memories.state(store, line.memory)
            settle(change, state, lambda side: bool(side.peer), theirs=target.on_conflict == "theirs")
        if line.fact.up or line.fact.down:
            up, down = (min(count, _MOST_VOTES) for count in (line.fact.up, line.fact.down))
            said = line.prepared.body["said"]
            votes.import_tallies(store, change, line.memory, line.key or line.ref, up, down, said)
    _list(store, path, present)


def _list(store: Store, path: str, lines: Sequence[_Line]) -> None:
    store.execute_many(
        "INSERT OR REPLACE INTO source_facts VALUES (?, ?, ?, ?, ?)",
        [(path, line.ref, line.key, first_revision_id(line.text), line.memory) for line in lines],
    )


def _revise(target: Target, change: Change | None, path: str, line: _Line, report: ImportReport) -> None:
    state = memories.state(target.store, line.memory)
    # An export is saved under a new name each time, so a fact with a key follows all of its files.
    base = _latest(state, []) if line.key else outside_version(target.store, state, path)
    values = _differences(state, base, line)
    parents = state.revisions().heads() if _agrees(state, line) else [base.id]
    if not values:
        report.unchanged += 1
    elif target.on_conflict == "ask" and _would_clash(target.store, state, values, parents):
        report.conflicts += 1
    else:
        report.revised += 1
    if change is None:
        return
    if values:
        edits.revise(change, state, values, parents=parents, peer=path)
    _observe_wording(change, state, line)


def _observe_wording(change: Change, state: MemoryState, line: _Line, **extras: str) -> None:
    """An observation that weighs nothing carries the wording's ref to other copies and devices."""
    said = max(line.prepared.body["said"], state.observations[0].said)
    body = line.prepared.body | {"again": True, "strength": 0, "said": said} | extras
    change.append("observe", state.id, body, ref=line.ref)
    change.flush()


def _agrees(state: MemoryState, line: _Line) -> bool:
    return normalised(state.text) == normalised(line.text)


def _differences(state: MemoryState, base: Revision, line: _Line) -> dict[str, Any]:
    values: dict[str, Any] = {}
    reworded = normalised(base.values["text"]) != normalised(line.text)
    if reworded and (state.clashes or not _agrees(state, line)):
        details = line.prepared.body.get("details", {})
        values = {DETAIL + name: each for name, each in details.items() if each != state.details.get(name)}
        values["text"] = line.text
    if line.fact.statement.status != "active" and state.status == "active":
        values["status"] = line.fact.statement.status
    return values


def _would_clash(store: Store, state: MemoryState, values: dict[str, Any], parents: list[str]) -> bool:
    entries = journal.about(store, state.id)
    body = {"values": values, "parents": parents, "depth": len(entries) + 1}
    after = fold([*entries, Entry(2**62, "", 0, "new", 0, "system", "", "set", state.id, None, body)])
    return bool(after and after.clashes)


def _latest(state: MemoryState, wordings: Sequence[str]) -> Revision:
    """The last revision with one of these wordings, or else the last that came from outside."""
    worded = [each for each in state.revisions().all if "text" in each.values]
    written = [(text_in(seen.entry.body, "stands_for"), seen.text) for seen in state.observations]
    written = [(revision, text) for revision, text in written if revision]
    spelled = [*written, *((each.id, each.values["text"]) for each in worded)]
    wanted = {revision for revision, text in spelled if first_revision_id(text) in wordings}
    wanted = wanted or {revision for revision, _ in written} | {each.id for each in worded if each.peer}
    outside = [each for each in worded if each.id in wanted]
    return outside[-1] if outside else Revision.first(state.observations[0])
