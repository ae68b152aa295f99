"""What the window asks of a page."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QWidget

from mnemoscope_gui.context import Context
from mnemoscope_gui.widgets.controls import Slot, action


class Page(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.first_focus: QWidget = self
        """What gets the keyboard when the page opens. A focus proxy would make Tab skip all before it."""
        context.changed.connect(self._refresh_if_shown)
        context.scope_changed.connect(self._refresh_if_shown)

    def refresh(self) -> None:
        """Ask again for what the page shows. Called when it opens and when the store or scope changes."""

    def reveal(self, **wanted: Any) -> None:
        """Show what another page pointed at with `Context.go_to`."""

    def unsaved_edits(self) -> int:
        """How many things hold typing that closing the window would lose."""
        return 0

    def take_focus(self) -> None:
        if self.isHidden():  # a late answer must not take the keyboard from the page that is open now
            return
        self.first_focus.setFocus()
        if not self.first_focus.isVisibleTo(self):  # an empty state stands in its place
            self.focusNextChild()

    def command(
        self, text: str, slot: Slot, keys: str | Sequence[str] = (), icon: str = "", *, submenu: str = ""
    ) -> QAction:
        """An action in the page's menu and the command palette, whose keys work while the page is open."""
        made = action(self, text, slot, keys, icon)
        made.setData(submenu)
        self.addAction(made)
        return made

    def separate_commands(self) -> None:
        gap = QAction(self)
        gap.setSeparator(True)
        self.addAction(gap)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def _refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()
