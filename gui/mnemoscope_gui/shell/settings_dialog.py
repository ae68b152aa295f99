"""Every setting of the store, a tab for each section."""

from itertools import groupby

from PySide6.QtWidgets import QTabWidget, QWidget

from mnemoscope.settings import Settings
from mnemoscope_gui.context import Context
from mnemoscope_gui.theme import M, S
from mnemoscope_gui.widgets.controls import button
from mnemoscope_gui.widgets.dialogs import Dialog
from mnemoscope_gui.widgets.layout import STRETCH, column, row, scrolling
from mnemoscope_gui.widgets.setting_fields import SettingField
from mnemoscope_gui.widgets.text import label


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context) -> None:
        tabs = QTabWidget()
        tabs.setAccessibleName("Sections")
        reset = button("Put all back to the defaults", self._reset, "link")
        super().__init__(parent, "Settings of this store", "Save", (tabs, 1), row(reset, STRETCH))
        self._context = context
        settings = context.overview.settings
        self._before = settings.flat()
        self.fields = {name: SettingField(name, settings) for name in self._before}
        for section, fields in groupby(self.fields.values(), lambda field: field.name.split(".")[0]):
            rows = []
            for field in fields:
                field.widget.setFixedWidth(190)
                rows.append(row((label(field.about, wrap=True), 1), field.widget, gap=M))
            tabs.addTab(scrolling(column(*rows, STRETCH, margins=(0, M, S, 0))), section.title())
        self.resize(680, 560)
        self.accepted.connect(self._save)

    def _reset(self) -> None:
        for name, value in Settings().flat().items():
            self.fields[name].show(value)

    def _save(self) -> None:
        context = self._context
        changes = {
            name: each.value() for name, each in self.fields.items() if each.value() != self._before[name]
        }
        context.write(
            lambda store: store.change_settings(changes), lambda _: context.notify("Saved the settings")
        )
