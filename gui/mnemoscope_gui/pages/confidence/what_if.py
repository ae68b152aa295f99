"""Trying other half-lives, weights and strategy before they are applied."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mnemoscope.settings import Settings, Value
from mnemoscope.settings.confidence import ConfidenceSettings
from mnemoscope_gui.context import Context
from mnemoscope_gui.theme import XS, M, S
from mnemoscope_gui.widgets.controls import button
from mnemoscope_gui.widgets.layout import STRETCH, Part, column, row, rule, scrolling
from mnemoscope_gui.widgets.setting_fields import SettingField
from mnemoscope_gui.widgets.text import label

_GROUPS = {
    "": {"strategy": "Strategy"},
    "HALF-LIFE IN DAYS": {
        "half_life_declarative": "Facts",
        "half_life_procedural": "Skills",
        "half_life_episodic": "Episodes",
    },
    "WEIGHT OF A STATEMENT": {
        f"reliability_{each}": each.title() for each in ("user", "tool", "file", "agent", "web")
    },
    "WEIGHT OF A VOTE": {
        "vote_weight": "Yours",
        "light_up_weight": "Agent's, up",
        "light_down_weight": "Agent's, down",
    },
    "LEVELS": {"contested_factor": "Contested ×", "healthy": "Healthy from"},
}


class WhatIf(QWidget):
    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._in_force = context.overview.settings
        self._settings = self._in_force.confidence
        self.fields: dict[str, SettingField] = {}
        parts: list[Part] = []
        for heading, captions in _GROUPS.items():
            parts += [XS, label(heading, "section")] if heading else []
            for name, caption in captions.items():
                field = self.fields[name] = SettingField(f"confidence.{name}", self._in_force, self._tried)
                field.widget.setFixedWidth(108 if name == "strategy" else 76)
                parts.append(row(label(caption), STRETCH, field.widget))
        self._apply, self._reset = button("Apply", self.apply, "primary"), button("Reset", self.reset)
        form = scrolling(column(*parts, STRETCH, gap=3, margins=(M, 0, M, S)))
        top = row(label("What if", "heading"), margins=(M, M, M, S))
        self.setLayout(column(top, (form, 1), rule(), row(self._reset, self._apply, margins=(M, S)), gap=0))
        self.setMinimumWidth(204)
        context.changed.connect(self._follow_store)
        self._offer_buttons()

    def settings(self) -> ConfidenceSettings:
        return self._settings

    def reset(self) -> None:
        self._show(self._in_force, {})

    def apply(self) -> None:
        if changes := self._changes():
            self._context.write(lambda store: store.change_settings(changes), self._applied)

    def _applied(self, settings: Settings) -> None:
        self._context.notify("Applied. Confidence now follows these settings, for agents too")
        self._show(settings, {})

    def _changes(self) -> dict[str, Value]:
        in_force = self._in_force.flat()
        return {
            each.name: each.value() for each in self.fields.values() if each.value() != in_force[each.name]
        }

    def _follow_store(self) -> None:
        if self._context.overview.settings != self._in_force:
            self._show(self._context.overview.settings, self._changes())

    def _show(self, in_force: Settings, tried: dict[str, Value]) -> None:
        self._in_force = in_force
        values = in_force.flat() | tried
        for field in self.fields.values():
            field.show(values[field.name])
        self._tried()

    def _tried(self) -> None:
        self._settings = self._in_force.changed(self._changes()).confidence
        self._offer_buttons()
        self.changed.emit()

    def _offer_buttons(self) -> None:
        for each in (self._apply, self._reset):
            each.setEnabled(bool(self._changes()))
