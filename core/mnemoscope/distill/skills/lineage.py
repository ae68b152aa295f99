"""A skill's history: its first draft, its updates and what was decided on each, on any device."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from mnemoscope.distill.skills.document import is_name
from mnemoscope.distill.skills.footprint import Footprint
from mnemoscope.distill.skills.targets import FILE_NAME
from mnemoscope.review import queue
from mnemoscope.review.items import Item
from mnemoscope.store import Store, memories
from mnemoscope.store.bodies import object_in, text_in, texts_in
from mnemoscope.text import digest
from mnemoscope.values import Record

Purpose = Literal["new", "update", "offer", "retire"]
"""An `offer` is a skill that was approved on another device; `retire` is for one that has gone stale."""


def purpose_of(item: Item) -> Purpose:
    purposes: tuple[Purpose, ...] = ("update", "offer", "retire")
    return next((each for each in purposes if each == item.payload.get("purpose")), "new")


def is_mined(item: Item) -> bool:
    """Whether it is a draft or an update that was written from runs, with no model."""
    return purpose_of(item) in ("new", "update") and "substance" in item.payload


def footprint_of(item: Item) -> Footprint:
    return Footprint.from_json(object_in(item.payload, "footprint"))


class Installed(NamedTuple):
    text: str
    """As it was last approved on this device."""
    paths: list[Path]


@dataclass(frozen=True)
class Lineage:
    id: str
    items: list[Item]
    """In the order of their decisions, and then those that wait."""

    @property
    def decided(self) -> list[Item]:
        """Offers aside, which say nothing about the skill itself."""
        return [item for item in self.items if item.state == "decided" and purpose_of(item) != "offer"]

    @property
    def waiting(self) -> list[Item]:
        return [item for item in self.items if item.state == "pending"]

    @property
    def approved(self) -> Item | None:
        """The version in force."""
        last = next((item for item in reversed(self.decided) if item.choice == "approve"), None)
        return last if last and text_in(last.result, "text") else None

    @property
    def name(self) -> str:
        return text_in(self.approved.result if self.approved else self.items[-1].payload, "name")

    @property
    def substance(self) -> set[str]:
        """All that the person has been asked about."""
        steps = {digest(key) for item in self.decided for key in footprint_of(item).keys}
        return steps | {each for item in self.decided for each in texts_in(item.payload, "substance")}

    @property
    def imported(self) -> str:
        """The memory of the hand-written skill that it updates, if it does."""
        return next(filter(None, (text_in(item.payload, "imported") for item in reversed(self.items))), "")

    def likeness(self, footprint: Footprint) -> float:
        """0 unless the footprint is a variant of one that this skill has had."""
        known = map(footprint_of, self.items)
        return max((footprint.likeness(each) for each in known if footprint.is_variant_of(each)), default=0)

    def installed(self, store: Store) -> Installed | None:
        for item in reversed(self.items):
            if paths := files_written(store, item):
                return Installed(text_in(item.result, "text"), paths)
        for record in memories.by_ids(store, [self.imported]):
            if path := file_of_imported(store, record):
                return Installed(f"{record.text}\n", [path])
        return None


def lineages(store: Store, scope: str) -> list[Lineage]:
    grouped: dict[str, list[Item]] = defaultdict(list)
    live = "state IN ('pending', 'decided') AND kind = 'skill' AND scope = ?"
    # The clock may stand still or differ between devices, so the count of earlier decisions goes first.
    order = "state = 'pending', payload ->> 'after', closed, id"
    for item in queue.select(store, f"{live} ORDER BY {order}", (scope,)):
        grouped[text_in(item.payload, "routine") or item.id].append(item)
    return [Lineage(*each) for each in grouped.items()]


def lineage_of(store: Store, item: Item) -> Lineage:
    found = (each for each in lineages(store, item.scope) if item.id in {other.id for other in each.items})
    return next(found, Lineage(item.id, [item]))


def erased_evidence(store: Store) -> list[set[str]]:
    """The episodes behind each decision whose words, and with them its scope and footprint, were purged."""
    erased = queue.select(store, "state = 'decided' AND kind = 'skill' AND payload = '{}'")
    return [set(item.memory_ids) for item in erased]


def file_of_imported(store: Store, skill: Record) -> Path | None:
    """Only a file that this device has read, and in a folder of the skill's name, so that none is moved."""
    path = Path(skill.origin)
    is_read = store.value("SELECT 1 FROM source_files WHERE path = ?", (skill.origin,))
    name = text_in(memories.state(store, skill.id).details, "name")  # the folder's, if the file gives none
    return path if is_read and is_name(name) and path.parts[-2:] == (name, FILE_NAME) else None


def files_written(store: Store, item: Item) -> list[Path]:
    """Paths come from this device's own record, never from an item, which a peer may have made."""
    paths = store.column("SELECT path FROM file_changes WHERE action = ? AND after NOT NULL", (item.action,))
    return [Path(path) for path in paths if digest(path) in texts_in(item.result, "files")]
