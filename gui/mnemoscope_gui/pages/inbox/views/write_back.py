"""A change to one of the person's own files, shown as its diff."""

from mnemoscope.review.items import Answer, Item
from mnemoscope_gui.context import Context
from mnemoscope_gui.pages.inbox.views.base import Choice, ItemView
from mnemoscope_gui.widgets.diff import DiffView
from mnemoscope_gui.widgets.layout import column
from mnemoscope_gui.widgets.text import ElidedLabel, label

_CORRECTS = "Agents read this file, and it still has what you corrected or archived."
_PUBLISHES = "The section between the two markers gets the facts that you stated, pinned or voted up."


class WriteBackView(ItemView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._can_apply = False
        self._purpose = label(wrap=True)
        self._path = ElidedLabel(role="strong", middle=True)
        self._warnings = label(tone="warn", wrap=True)
        self._diff = DiffView("Changes to the file")
        promise = label("Nothing else in the file changes. A copy is kept, and Undo puts it back.", "muted")
        self.setLayout(column(self._purpose, self._warnings, self._path, (self._diff, 1), promise))

    def show_item(self, item: Item) -> None:
        blocked = item.payload.get("blocked", "")
        warnings = [blocked] if blocked else item.payload.get("warnings", [])
        self._can_apply = not blocked
        self._purpose.setText(_PUBLISHES if item.payload.get("publishes") else _CORRECTS)
        self._path.setText(str(item.payload.get("path", "")))
        self._warnings.setText("\n".join(f"⚠ {each}" for each in warnings))
        self._warnings.setVisible(bool(warnings))
        self._diff.show_text(item.preview.removeprefix(blocked).strip("\n"))
        self.choices_changed.emit()

    def choices(self) -> list[Choice]:
        return [
            Choice("Apply to file", "A", lambda: Answer("approve"), primary=True, enabled=self._can_apply),
            Choice("Skip", "R", lambda: Answer("reject")),
        ]
