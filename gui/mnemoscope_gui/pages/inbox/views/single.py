"""One statement to judge: junk, a held memory, or a rule from a conversation."""

from collections.abc import Sequence
from functools import partial

from mnemoscope.review.items import Answer, Item
from mnemoscope_gui.pages.inbox.views.base import Choice
from mnemoscope_gui.pages.inbox.views.memory_card import MemoryCard
from mnemoscope_gui.pages.inbox.views.worded import WordedView
from mnemoscope_gui.widgets.layout import Part

_REJECT = partial(Answer, "reject")


class JunkView(WordedView):
    question = "This looks like junk"
    editor_heading = "Or fix it to"
    most_memories = 1

    def cards(self, item: Item) -> Sequence[Part]:
        return [MemoryCard(self.context, "Stored as", self.memories[0])]

    def first_wording(self, item: Item) -> str:
        return str(item.payload.get("suggestion", ""))

    def loaded_choices(self, wording: str) -> list[Choice]:
        fix = Choice("Fix", "A", partial(Answer, "approve", wording), primary=True)
        archive = Choice("Archive", "2" if wording else "A", partial(Answer, "approve"), primary=not wording)
        return [*[fix] * bool(wording), archive, Choice("Keep as it is", "R", _REJECT)]


class HeldView(WordedView):
    question = "May agents be told this?"
    editor_heading = "Or accept it as"
    most_memories = 1

    def cards(self, item: Item) -> Sequence[Part]:
        return [
            MemoryCard(self.context, "Held back", self.memories[0], text=str(item.payload.get("text", "")))
        ]

    def loaded_choices(self, wording: str) -> list[Choice]:
        accept = partial(Answer, "approve", wording or None)
        return [Choice("Accept", "A", accept, primary=bool(wording)), Choice("Reject", "R", _REJECT)]


class RuleView(WordedView):
    question = "Should agents remember this from now on?"
    editor_heading = "Remember it as"
    most_memories = 2

    def cards(self, item: Item) -> Sequence[Part]:
        sentence = str(item.payload.get("sentence", ""))
        return [
            MemoryCard(
                self.context, "And again" if place else "You said", each, text="" if place else sentence
            )
            for place, each in enumerate(self.memories)
        ]

    def first_wording(self, item: Item) -> str:
        return str(item.payload.get("text", item.title))

    def loaded_choices(self, wording: str) -> list[Choice]:
        remember = partial(Answer, "approve", wording)
        return [
            Choice("Remember", "A", remember, primary=True, enabled=bool(wording)),
            Choice("Reject", "R", _REJECT),
        ]
