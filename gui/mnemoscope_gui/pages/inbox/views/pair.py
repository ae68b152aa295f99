"""Two facts side by side: a contradiction, or a duplicate."""

from collections.abc import Sequence
from functools import partial

from mnemoscope.review.items import Answer, Item
from mnemoscope_gui.pages.inbox.views.base import Choice
from mnemoscope_gui.pages.inbox.views.memory_card import MemoryCard
from mnemoscope_gui.pages.inbox.views.worded import WordedView
from mnemoscope_gui.theme import M
from mnemoscope_gui.widgets.layout import Part, row


class _PairView(WordedView):
    def cards(self, item: Item) -> Sequence[Part]:
        older, newer = self.memories
        left = MemoryCard(self.context, "1 · Older", older, against=newer.record.text)
        right = MemoryCard(self.context, "2 · Newer", newer, against=older.record.text)
        return [row((left, 1), (right, 1), gap=M)]

    def keeping(self, place: int) -> partial[Answer]:
        return partial(Answer, self.memories[place].record.id)


class ContradictionView(_PairView):
    question = "Which of these is true?"
    editor_heading = "Or replace both with"

    def loaded_choices(self, wording: str) -> list[Choice]:
        rewrite = Choice("Replace both", "A", partial(Answer, "edit", wording), primary=True)
        return [
            *[rewrite] * bool(wording),
            Choice("Keep the older", "1", self.keeping(0)),
            Choice("Keep the newer", "2", self.keeping(1)),
            Choice("Both are true", "B", partial(Answer, "both"), also="R"),
        ]


class DuplicateView(_PairView):
    question = "Do these say the same?"
    editor_heading = "Or merge them into"

    def loaded_choices(self, wording: str) -> list[Choice]:
        merge = partial(Answer, "approve", wording or None)
        return [
            Choice(
                "Merge as written" if wording else "Merge into the older", "A", merge, primary=True, also="1"
            ),
            Choice("Merge into the newer", "2", self.keeping(1)),
            Choice("Keep apart", "R", partial(Answer, "reject"), also="B"),
        ]
