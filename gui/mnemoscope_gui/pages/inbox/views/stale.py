"""One thing that a project no longer has, with every line that still names it."""

import re
from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QFrame

from mnemoscope.browse.captions import unmarked
from mnemoscope.checks.kind import Affected, affected
from mnemoscope.review.items import Answer, Item
from mnemoscope.text import counted, one_line
from mnemoscope.word_diff import Stretch, word_runs
from mnemoscope_gui.context import Context
from mnemoscope_gui.pages.inbox.views.base import Choice, ItemView
from mnemoscope_gui.theme import XS, M
from mnemoscope_gui.widgets.controls import button
from mnemoscope_gui.widgets.diff import WordDiffView
from mnemoscope_gui.widgets.layout import STRETCH, card, clear, column, refill, row, scrolling, tab_last
from mnemoscope_gui.widgets.prose import Prose
from mnemoscope_gui.widgets.reword_dialog import reword
from mnemoscope_gui.widgets.text import ElidedLabel, TextBox, label, short_path

_MOST_CARDS = 25


class StaleView(ItemView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.affected: Sequence[Affected] = ()
        self._says_more = False
        self._item: Item | None = None
        self._reason, self._cards = Prose(), column(gap=M)
        self._editor_heading = label("IN YOUR OWN WORDS", "section")
        self.editor = TextBox("In your own words", editable=True, most_lines=6)
        self.editor.setPlaceholderText("Press E to write it your way, then Ctrl+Enter")
        self.editor.textChanged.connect(self.choices_changed)
        editing = column(self._editor_heading, self.editor, gap=XS)
        self.setLayout(row(scrolling(column(self._reason, self._cards, editing, STRETCH, gap=M))))

    def heading(self, item: Item) -> str:
        count = max(len(item.places), len(item.memory_ids))
        return f"The project has moved on from {'this line' if count == 1 else f'these {count:,} lines'}"

    def show_item(self, item: Item) -> None:
        if self._item is None or self._item.id != item.id:
            self.editor.show_text("")
        self._item, self.affected = item, ()
        self._reason.setText(str(item.payload.get("reason", item.title)))
        clear(self._cards)
        self._ask()

    def choices(self) -> list[Choice]:
        if not self.affected:
            return []
        wording = self.editor.toPlainText().strip()
        first = []
        if wording not in ("", self.affected[0].record.statement):
            first = [Choice("Reword", "A", partial(Answer, "approve", wording), primary=True)]
        elif any(each.corrected != each.record.statement for each in self.affected):
            first = [Choice("Correct", "A", partial(Answer, "approve"), primary=True)]
        elif wording or self._says_more:
            first = [Choice("Reword…", "A", None, primary=True)]
        verb = "Archive" + f" all {len(self.affected):,}" * (len(self.affected) > 1)
        archive = Choice(verb, "2" if first else "A", partial(Answer, "none"))
        return [*first, archive, Choice("Keep as it is", "R", partial(Answer, "reject"))]

    def start_editing(self) -> None:
        if len(self.affected) == 1:
            [only] = self.affected
            if not self.is_edited():
                self.editor.show_text(only.corrected)
                self.editor.select_first(only.stale if only.corrected == only.record.statement else ())
            self.editor.setFocus()
        elif self.affected:
            self._reword(max(self.affected, key=lambda each: each.says_more))

    def is_edited(self) -> bool:
        return self.editor.toPlainText() not in ("", *(each.record.statement for each in self.affected[:1]))

    def _reword(self, of: Affected) -> None:
        """One of several, which then leaves the item."""
        reword(self, self.context, of.record, of.stale, lambda _: self._ask())

    def _ask(self) -> None:
        if item := self._item:
            self.context.reads.ask(lambda store: affected(store, item), self._show_affected, key=self)

    def _show_affected(self, found: Sequence[Affected]) -> None:
        self.affected, self._says_more = found, any(each.says_more for each in found)
        more = [label(f"And {counted(len(found) - _MOST_CARDS, 'other')}.", "caption")] * (
            len(found) > _MOST_CARDS
        )
        refill(self._cards, *map(self._card, found[:_MOST_CARDS]), *more)
        for part in (self._editor_heading, self.editor):
            part.setVisible(len(found) == 1)
        tab_last(self, self.editor)
        self.choices_changed.emit()

    def _card(self, of: Affected) -> QFrame:
        record = of.record
        places = [f"{short_path(file.removeprefix(record.scope + '/'))}:{line}" for file, line in of.places]
        show = button("Show", partial(self.context.go_to, "memories", memory_id=record.id), "link")
        show.setAccessibleName(f"Show in Memories: {one_line(record.statement)}")
        before, after = of.changed_lines()
        if of.stale:
            old, new = _marking(before, of.stale), _marking(after, of.successors)
        else:  # a model's correction names no words
            old, new = (
                word_runs(unmarked(before), unmarked(after or before)),
                word_runs(unmarked(after), unmarked(before)),
            )
        sides = [_side("It says", old, "bad")] + ([_side("It could say", new, "good")] if after else [])
        notes = [label("Correcting removes this entry.", "caption")] * (
            of.corrected != record.statement and not after
        )
        where = ElidedLabel(", ".join(places) or "In no file", "caption", middle=True)
        own = [button("Reword…", partial(self._reword, of), "link")] if len(self.affected) > 1 else []
        return card(row((where, 1), *own, show), *sides, *notes, gap=XS)


def _side(name: str, runs: Sequence[Stretch], tone: str) -> WordDiffView:
    view = WordDiffView(name, tone, most_lines=6)
    view.show_runs(runs)
    return view


def _marking(text: str, words: Sequence[str]) -> list[Stretch]:
    pattern = "|".join(map(re.escape, sorted(filter(str.strip, words), key=len, reverse=True))) or "(?!)"
    parts = re.split(f"({pattern})", unmarked(text))
    return [Stretch(part, bool(place % 2)) for place, part in enumerate(parts)]
