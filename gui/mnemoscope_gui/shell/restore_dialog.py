"""Choosing a backup to go back to, also when the store will not open."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from mnemoscope.errors import StoreError
from mnemoscope.safety import backups, restore
from mnemoscope_gui.widgets.controls import Table, button
from mnemoscope_gui.widgets.dialogs import Dialog, choose_to_open
from mnemoscope_gui.widgets.layout import STRETCH, row
from mnemoscope_gui.widgets.text import label, local_time

_PLAN = "The store goes back to how it was then. Its present state is kept as one more backup."


class RestoreDialog(Dialog):
    def __init__(
        self,
        parent: QWidget | None,
        found: Sequence[backups.Backup],
        chosen: Callable[[Path], object],
        why: str = "",
    ) -> None:
        self._chosen = chosen
        self.backups = Table("Backups", ["Taken", "Why"], wide=1)
        note = _PLAN if found else "There is no automatic backup of this store yet."
        other = row(button("Choose another file…", self._choose_file, "link"), STRETCH)
        words = label(f"{why}\n\n{note}".strip(), wrap=True)
        title = "Mnemoscope cannot open its store" if why else "Restore a backup"
        super().__init__(parent, title, "Restore", words, self.backups, other)
        latest_first = sorted(found, key=lambda each: -each.serial)
        rows = self.backups.show_rows(
            (each.path, [local_time(each.at.timestamp()), each.reason]) for each in latest_first
        )
        self.backups.setVisible(bool(rows))
        self.confirm.setEnabled(bool(rows))
        if rows:
            self.backups.setCurrentItem(rows[0])
        self.accepted.connect(lambda: chosen(self.backups.current_value()))

    def _choose_file(self) -> None:
        def take(paths: list[Path]) -> None:
            self._chosen(paths[0])
            self.reject()

        choose_to_open(self, "Choose a backup", take)


def offer_rescue(path: Path, error: StoreError) -> bool:
    """Say why the store will not open and offer its backups. Returns whether one was restored."""
    found = backups.listed(path)
    if not found and not _from_a_launcher():
        return False  # the terminal gets the message
    chosen: list[Path] = []
    RestoreDialog(None, found, chosen.append, str(error)).exec()
    if chosen:
        restore.restore(path, chosen[0])
    return bool(chosen)


def _from_a_launcher() -> bool:
    signs = {"GIO_LAUNCHED_DESKTOP_FILE", "DESKTOP_STARTUP_ID", "XDG_ACTIVATION_TOKEN"}
    return sys.platform != "linux" or bool(os.environ.keys() & signs)
