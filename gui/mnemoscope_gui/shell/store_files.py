"""The File menu's work on the store as a whole."""

from pathlib import Path
from typing import TYPE_CHECKING

from mnemoscope.errors import InvalidInputError
from mnemoscope_gui.shell.settings_dialog import SettingsDialog
from mnemoscope_gui.widgets.dialogs import choose_to_open, choose_to_save

if TYPE_CHECKING:
    from mnemoscope_gui.shell.window import MainWindow

_EXPORTS = {
    "jsonl": ("Everything, as JSON Lines", "jsonl"),
    "csv": ("A spreadsheet", "csv"),
    "md": ("Markdown", "markdown"),
    "lino": ("An event log", "lino"),
}


class StoreFiles:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._context = window, window.context

    def edit_settings(self) -> None:
        SettingsDialog(self._window, self._context).open()

    def open_store(self) -> None:
        choose_to_open(self._window, "Open a store", lambda paths: self._window.store_wanted.emit(paths[0]))

    def export(self) -> None:
        kinds = [(about, suffix) for suffix, (about, _) in _EXPORTS.items()]
        choose_to_save(self._window, "Export memories", "memories", kinds, self.export_to)

    def export_to(self, path: Path) -> None:
        from mnemoscope.sources.export import export

        if (kind := _EXPORTS.get(path.suffix.lower()[1:])) is None:
            endings = ", ".join(f".{suffix}" for suffix in _EXPORTS)
            self._context.show_error(
                InvalidInputError(f"The name of an export must end in one of {endings}.")
            )
            return
        self._context.start_job(
            "Exporting", export, path, kind[1], done=lambda _: self._context.notify(f"Exported to {path}")
        )

    def check(self) -> None:
        raise NotImplementedError

    def back_up(self) -> None:
        raise NotImplementedError

    def restore(self) -> None:
        raise NotImplementedError
