"""The command palette: every action, found by typing."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from mnemoscope_gui import theme
from mnemoscope_gui.widgets.controls import Table
from mnemoscope_gui.widgets.layout import column, panel
from mnemoscope_gui.widgets.text import label


class CommandPalette(QDialog):
    def __init__(self, window: QWidget, commands: Sequence[tuple[str, QAction]]) -> None:
        """`commands` are actions, each with the title of its menu."""
        super().__init__(window, Qt.WindowType.Popup)
        self._commands = [(menu, each) for menu, each in commands if each.isEnabled() and each.isVisible()]
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.search = QLineEdit(placeholderText="Type a command")
        self.search.setAccessibleName("Command")
        self.matches = Table("Commands", ["", "", ""])
        self.matches.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._none = label("No command has those words.", "muted")
        self.setLayout(
            column(panel(column(self.search, self._none, (self.matches, 1), margins=theme.M), "popup"))
        )
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._run)
        self.matches.itemClicked.connect(self._run)
        self.matches.steer_from(self.search)
        self._filter("")
        self.resize(560, 400)
        self.move(window.mapToGlobal(window.rect().center()).x() - 280, window.geometry().top() + 72)
        self.search.setFocus()

    def _filter(self, typed: str) -> None:
        words = typed.casefold().split()
        found = [
            (menu, each)
            for menu, each in self._commands
            if all(word in f"{each.text()} {menu}".casefold() for word in words)
        ]
        found.sort(key=lambda pair: not all(word in pair[1].text().casefold() for word in words))
        native = QKeySequence.SequenceFormat.NativeText
        items = self.matches.show_rows(
            (each, [each.text().replace("&&", "&"), menu, each.shortcut().toString(native)])
            for menu, each in found
        )
        for item in items:
            item.setForeground(1, theme.color("muted"))
            item.setTextAlignment(2, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._none.setVisible(not items)
        if items:
            self.matches.setCurrentItem(items[0])

    def _run(self) -> None:
        if chosen := self.matches.current_value():
            self.close()
            chosen.trigger()
