"""A `stale` item: something that memories name, and that their project no longer has.

Its payload has `corrections`, each a memory's id, some of its words and what should replace them. It may
have `mentions`, each a memory's id, the stale words and their offset in its statement.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from mnemoscope.checks.claims import claims_of
from mnemoscope.checks.lines import Lines
from mnemoscope.checks.references import references
from mnemoscope.checks.values import Reference, mentions
from mnemoscope.curation import edits
from mnemoscope.errors import InvalidInputError
from mnemoscope.review.answers import is_approval, new_wording, settle
from mnemoscope.review.items import Answer, Item, Outcome, ReviewKind
from mnemoscope.store import Store, memories
from mnemoscope.store.changes import Change
from mnemoscope.text import counted
from mnemoscope.values import Place, Record

KIND = "stale"
_SHORT_SENTENCE = 12
"""Words."""
_SENTENCE_END = re.compile(r"[.!?;]\s+\S")
_CHOICES = (
    "Approve to correct it, resolve it with a wording or with `none` to archive it, or reject to keep it."
)


class Affected(NamedTuple):
    record: Record
    stale: list[str]
    """The words in question."""
    corrected: str
    """Its statement after the corrections; the same, if there are none."""
    successors: list[str]
    places: list[Place]

    @property
    def says_more(self) -> bool:
        """Whether more than the stale words would be lost with it."""
        said = self.record.statement
        if len(said.split()) > _SHORT_SENTENCE or _SENTENCE_END.search(said):
            return True
        named = (each.text for each in references(said, self.record.context))
        return any(not any(name in words or words in name for words in self.stale) for name in named)

    def changed_lines(self) -> tuple[str, str]:
        return changed_lines(self.record.statement, self.corrected, self.stale)


class StaleKind(ReviewKind):
    def decide(self, store: Store, change: Change, item: Item, answer: Answer) -> Outcome:
        if answer.choice != "none" and not is_approval(answer, _CHOICES):
            return Outcome("Kept")
        found = affected(store, item)
        if text := new_wording(answer):
            if len(found) != 1:
                raise InvalidInputError(f"This item is about {counted(len(found), 'memory')}. Edit each one.")
            _reword(store, found[0].record, text)
            return Outcome("Reworded")
        if answer.choice == "none" or not item.payload.get("corrections"):
            for each in found:
                settle(store, change, each.record.id, "archived")
            return Outcome(f"Archived {counted(len(found), 'memory')}")
        changed = [each for each in found if each.corrected != each.record.statement]
        for each in changed:
            _reword(store, each.record, each.corrected)
        return Outcome(f"Corrected {counted(len(changed), 'memory')}")

    def shown(self, store: Store, item: Item) -> Item:
        """Files and lines are this device's own, so they are looked up when it is shown."""
        places = sorted({place for each in affected(store, item) for place in each.places})
        return replace(item, places=tuple(places)) if places else item


def affected(store: Store, item: Item) -> list[Affected]:
    """The item's memories that are still in use, in the order of their files."""
    records = [each for each in memories.by_ids(store, item.memory_ids) if each.status == "active"]
    claims, lines = {claim.id: claim for claim in claims_of(store, records)}, Lines()
    said, corrections = (
        list(_rows(item, name, last)) for name, last in (("mentions", int), ("corrections", str))
    )
    found = []
    for record in records:
        stale = [Reference("path", text, text, start) for memory, text, start in said if memory == record.id]
        if stale and not any(each.text in record.text for each in stale):
            continue  # reworded since, and the next check will say so
        exact = (line for each in stale if record.id in claims for line in lines.of(claims[record.id], each))
        own = [(old, new) for memory, old, new in corrections if memory == record.id]
        places = sorted({Place(line.file, line.number) for line in exact} or record.places)
        words, successors = [each.text for each in stale], [new for _, new in own]
        found.append(Affected(record, words, corrected(record.statement, own), successors, places))
    return sorted(found, key=lambda each: each.places)


def corrected(statement: str, corrections: Iterable[tuple[str, str]]) -> str:
    for old, new in corrections:
        whole = [] if "\n" in old else list(mentions(statement, old))
        for each in reversed(whole):
            statement = statement[: each.start()] + new + statement[each.end() :]
        if "\n" in old or (" " in old and not whole):
            statement = statement.replace(old, new, 1)
    return statement


def changed_lines(statement: str, mended: str, stale: Collection[str]) -> tuple[str, str]:
    """The lines in question, of a statement that may be a whole file, and what would replace them."""
    old, new = statement.split("\n"), mended.split("\n")
    changes = [each for each in SequenceMatcher(None, old, new, False).get_opcodes() if each[0] != "equal"]
    changed = {place for _, first, last, _, _ in changes for place in range(first, last)}
    going = [
        line for place, line in enumerate(old) if place in changed or any(each in line for each in stale)
    ]
    added = [line for *_, first, last in changes for line in new[first:last]]
    if set(going) & set(added):  # lines were moved, which shows only among the others
        going, added = old, new
    return "\n".join(map(str.strip, going or old)), "\n".join(map(str.strip, added))


def _rows(item: Item, name: str, last: type) -> Iterator[tuple[str, str, Any]]:
    """A payload may come from a peer, so a malformed row is absent."""
    rows = item.payload.get(name)
    for row in rows if isinstance(rows, list) else ():
        if isinstance(row, list) and [type(each) for each in row] == [str, str, last] and row[1]:
            yield row[0], row[1], row[2]


def _reword(store: Store, record: Record, statement: str) -> None:
    edits.edit(store, record.id, record.text.removesuffix(record.statement) + statement)
