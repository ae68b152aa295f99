"""The skills that a project has or has turned down, and which of them a new one would repeat."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from mnemoscope.curation.proposals import Proposal
from mnemoscope.distill.history.conversations import History
from mnemoscope.distill.skills import document
from mnemoscope.distill.skills.footprint import Footprint
from mnemoscope.distill.skills.lineage import Lineage, erased_evidence, file_of_imported, lineages
from mnemoscope.distill.skills.review import memory_of
from mnemoscope.store import Store, memories
from mnemoscope.store.bodies import text_in


class Base(NamedTuple):
    """A skill that is in force, to which a new one can only be an update."""

    name: str
    text: str
    memory_id: str
    can_update: bool
    """False for one that was put away, or whose file is not this project's on this device."""
    is_imported: bool = False
    generated: str = ""
    """The draft that it was approved from, if it was mined."""

    @property
    def generated_name(self) -> str:
        return document.name_in(self.generated) or self.name

    def update(self, proposal: Proposal, lineage: Lineage | None) -> Proposal:
        """The proposal of a new skill, turned into an update of this one."""
        after = len(lineage.decided) if lineage else 0
        extras = {"purpose": "update", "after": after, "name": self.name}
        return replace(
            proposal,
            identity=f"{proposal.identity} update {after}",
            title=f"Update {self.name}",
            memory_ids=[*proposal.memory_ids, self.memory_id],
            payload={
                **proposal.payload,
                **extras,
                **({"imported": self.memory_id} if self.is_imported else {}),
            },
        )


class Shelf:
    def __init__(self, store: Store, history: History) -> None:
        self.lineages = lineages(store, history.scope)
        self._store, self._history = store, history
        self._erased = erased_evidence(store)

    def lineage_of(self, footprint: Footprint, calls: Collection[str], name: str = "") -> Lineage | None:
        """By its name, its steps or the calls that it came from. One that was decided goes first.

        For a skill that comes with a name, only that name joins it with one of the person's own.
        """
        is_imported = any(each.name == name for each in self._history.skills)
        among = [
            each
            for each in self.lineages
            if not name or each.name == name or not (is_imported or each.imported)
        ]
        scores = [
            (bool(name) and each.name == name, bool(each.decided), each.likeness(footprint), -place)
            for place, each in enumerate(among)
        ]
        alike = [
            (score, each)
            for score, each in zip(scores, among, strict=True)
            if score[0] or score[2] or any(_is_same_evidence(calls, item.memory_ids) for item in each.decided)
        ]
        return max(alike, key=lambda pair: pair[0])[1] if alike else None

    def is_turned_down(self, lineage: Lineage | None, calls: Collection[str]) -> bool:
        """Whether it was rejected or retired, or is what a decision that has been purged was about."""
        if lineage and lineage.decided:
            return not (lineage.approved or lineage.imported)
        return any(_is_same_evidence(calls, cited) for cited in self._erased)

    def base_of(self, lineage: Lineage | None, footprint: Footprint, name: str = "") -> Base | None:
        if lineage and lineage.approved:
            result, memory = lineage.approved.result, memory_of(self._store, lineage)
            text, generated = text_in(result, "text"), text_in(result, "generated")
            return Base(lineage.name, text, memory or "", bool(memory), bool(lineage.imported), generated)
        skills = [each for each in self._history.skills if each.name == name or footprint.overlaps(each.keys)]
        skills.sort(key=lambda each: (each.name != name, -len(footprint.keys & each.keys)))
        for record in memories.by_ids(self._store, [each.id for each in skills[:1]]):
            is_ours = record.scope == self._history.scope and record.status == "active"
            can_update = is_ours and bool(file_of_imported(self._store, record))
            return Base(skills[0].name, f"{record.text}\n", record.id, can_update, is_imported=True)
        return None


def _is_same_evidence(calls: Collection[str], cited: Collection[str]) -> bool:
    return len(set(calls) & set(cited)) >= max(0.5 * min(len(calls), len(cited)), 2)
