"""Asking for a file, a line of text or a confirmation, without blocking the event loop."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QDir, QSize, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QToolButton, QWidget

from mnemoscope_gui import theme
from mnemoscope_gui.context import window_state
from mnemoscope_gui.theme import L, M
from mnemoscope_gui.widgets.controls import button
from mnemoscope_gui.widgets.layout import STRETCH, Part, column, row
from mnemoscope_gui.widgets.text import label

# Where the desktop has no file dialog, Qt's own draws these in black, also in the dark theme.
_FILE_DIALOG_ICONS = {
    "backButton": "arrow-left",
    "forwardButton": "arrow-right",
    "toParentButton": "arrow-up",
    "newFolderButton": "folder-plus-outline",
    "listModeButton": "view-grid-outline",
    "detailModeButton": "view-list-outline",
}


class Dialog(QDialog):
    """A heading, `parts`, Cancel, and a button with a verb. Connect `accepted`, then call `open`."""

    def __init__(
        self, parent: QWidget | None, title: str, verb: str, *parts: Part, danger: bool = False
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(460)
        self.confirm = button(verb, self.accept, "danger" if danger else "primary")
        self.cancel = button("Cancel", self.reject)
        self.buttons = row(STRETCH, self.cancel, self.confirm)
        self.setLayout(column(label(title, "heading", wrap=True), *parts, self.buttons, gap=M, margins=L))
        (self.cancel if danger else self.confirm).setDefault(True)

    def sizeHint(self) -> QSize:
        # Qt finds the height of wrapped text at this width, and only then widens the dialog.
        return super().sizeHint().expandedTo(self.minimumSize())


def choose_to_open(
    parent: QWidget,
    title: str,
    chosen: Callable[[list[Path]], object],
    mode: QFileDialog.FileMode = QFileDialog.FileMode.ExistingFile,
    start: Path | None = None,
) -> None:
    dialog = _file_dialog(parent, title, start)
    dialog.setFileMode(mode)
    dialog.setFilter(dialog.filter() | QDir.Filter.Hidden)  # agents keep their memory in dot folders
    dialog.accepted.connect(lambda: chosen([Path(each) for each in dialog.selectedFiles()]))
    dialog.open()


def choose_to_save(
    parent: QWidget, title: str, name: str, kinds: Sequence[tuple[str, str]], chosen: Callable[[Path], object]
) -> None:
    """`kinds` are descriptions with their suffixes. A name typed without one gets the chosen kind's."""
    suffixes = {f"{about} (*.{suffix})": suffix for about, suffix in kinds}
    dialog = _file_dialog(parent, title, None)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(kinds[0][1])
    dialog.selectFile(name)
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(suffixes[kind]))
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0])))
    dialog.open()


def _file_dialog(parent: QWidget, title: str, start: Path | None) -> QFileDialog:
    state = window_state()
    last = Path(str(state.value("window/folder", Path.home())))
    dialog = QFileDialog(parent, title, str(start or (last if last.is_dir() else Path.home())))
    dialog.accepted.connect(lambda: state.setValue("window/folder", dialog.directory().path()))
    dialog.resize(760, 480)
    for each in dialog.findChildren(QToolButton):
        if icon := _FILE_DIALOG_ICONS.get(each.objectName()):
            each.setIcon(theme.icon(icon))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return dialog
