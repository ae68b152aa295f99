"""Buttons, actions, small tables and empty states."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QPushButton,
    QStyleOptionViewItem,
    QToolButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from mnemoscope.text import one_line
from mnemoscope_gui import theme
from mnemoscope_gui.widgets.layout import STRETCH, column, row
from mnemoscope_gui.widgets.text import directed, label, tooltip

Slot = Callable[[], object]

_MOVES = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def action(owner: QObject, text: str, slot: Slot, keys: str | Sequence[str] = (), icon: str = "") -> QAction:
    made = QAction(text, owner)
    made.setShortcuts([QKeySequence(each) for each in ([keys] if isinstance(keys, str) else keys) if each])
    shortcut = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    made.setToolTip(tooltip(f"{text}  ({shortcut})" if shortcut else text))
    if icon:
        made.setIcon(theme.icon(icon))
    made.triggered.connect(lambda: slot())
    return made


def button(text: str, slot: Slot, role: str = "", icon: str = "") -> QPushButton:
    """Roles: primary, danger, link."""
    made = QPushButton(text.replace("&", "&&"))
    made.setProperty("role", role)
    made.setAutoDefault(True)  # Enter presses the button that has the focus
    if icon:
        made.setIcon(theme.icon(icon, "on_accent" if role == "primary" else "muted"))
    made.clicked.connect(lambda: slot())
    return made


def tool_button(of: QAction, *, with_text: bool = False) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(of)
    made.setAccessibleName(of.text())
    made.setIconSize(QSize(18, 18))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if with_text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


class Table(QTreeWidget):
    """Up to some hundreds of rows, each standing for a value. Column `wide` takes the spare room."""

    def __init__(self, name: str, headings: Sequence[str], *, wide: int = 0) -> None:
        super().__init__()
        self._values: list[Any] = []
        self.ensurePolished()  # the height of the first row is kept, and must have the style's padding
        self.setAccessibleName(name)
        self.setHeaderLabels(list(headings))
        self.setHeaderHidden(not any(headings))
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(wide, QHeaderView.ResizeMode.Stretch)

    def show_rows(self, rows: Iterable[tuple[Any, Sequence[str]]]) -> list[QTreeWidgetItem]:
        """Fill it with (value, cells), keeping the scroll position and the row whose value was current."""
        current, place = self.current_value(), self.verticalScrollBar().value()
        self.blockSignals(True)
        self.clear()
        self._values, items = [], []
        for value, cells in rows:
            item = QTreeWidgetItem([directed(one_line(cell, 300)) for cell in cells])
            for index, cell in enumerate(cells):
                item.setToolTip(index, tooltip(cell) if len(cell) > 24 else "")
            self._values.append(value)
            items.append(item)
        self.addTopLevelItems(items)
        if current is not None and current in self._values:
            self.setCurrentItem(items[self._values.index(current)])
        self.blockSignals(False)
        self.verticalScrollBar().setValue(place)
        return items

    def current_value(self) -> Any:
        place = self.currentIndex().row()
        return self._values[place] if 0 <= place < len(self._values) else None

    def steer_from(self, search: QWidget) -> None:
        """Let the arrow keys in a search box move through the rows."""
        search.installEventFilter(_Steering(self))

    def drawRow(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().drawRow(painter, option, index)
        if self.hasFocus() and index.row() == self.currentIndex().row():
            painter.fillRect(0, option.rect.top(), 3, option.rect.height(), theme.color("accent"))


class _Steering(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        moves = (
            event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and event.key() in _MOVES
        )
        if moves and (table := self.parent()):
            QApplication.sendEvent(table, event)
        return moves


class EmptyState(QWidget):
    """Says why there is nothing here, and what to do next."""

    def __init__(self, icon: str, title: str, hint: str, *buttons: QWidget) -> None:
        super().__init__()
        picture = QToolButton()
        if icon:
            picture.setIcon(theme.icon(icon, "faint"))
        else:
            picture.hide()
        picture.setIconSize(QSize(44, 44))
        picture.setEnabled(False)
        picture.setAccessibleName(title)
        self.title, self.hint = label(title, "heading", wrap=True), label(hint, "muted", wrap=True)
        for each in (self.title, self.hint):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        middle = column(
            STRETCH,
            row(STRETCH, picture, STRETCH),
            self.title,
            self.hint,
            theme.XS,
            row(STRETCH, *buttons, STRETCH),
            STRETCH,
        )
        self.setLayout(row(STRETCH, (middle, 4), STRETCH, margins=theme.L))

    def say(self, title: str, hint: str) -> None:
        self.title.setText(title)
        self.hint.setText(hint)
