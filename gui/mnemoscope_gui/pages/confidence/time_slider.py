"""Choosing the date on which the store is shown."""

import math
import time

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from mnemoscope.text import counted
from mnemoscope.times import DAY
from mnemoscope_gui.theme import M
from mnemoscope_gui.widgets.controls import button
from mnemoscope_gui.widgets.layout import row
from mnemoscope_gui.widgets.text import label, local_time

_DAYS_AHEAD = 365


class TimeSlider(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(-30, _DAYS_AHEAD)
        self.slider.setPageStep(30)
        self.slider.setAccessibleName("Days from today")
        self._date, self._distance = label(role="strong"), label(role="muted")
        self._date.setFixedWidth(self.fontMetrics().horizontalAdvance("8888-88-88") + M)
        self._distance.setFixedWidth(self.fontMetrics().horizontalAdvance("8,888 days ago"))
        self._today = button("Today", self.go_to_today)
        self.setLayout(row(self._date, self._distance, (self.slider, 1), self._today))
        self.slider.valueChanged.connect(self._moved)
        self._moved(0)

    def moment(self) -> float | None:
        """None for now."""
        return time.time() + self.slider.value() * DAY if self.slider.value() else None

    def reach_back_to(self, moment: float) -> None:
        self.slider.setMinimum(min(-30, math.floor((moment - time.time()) / DAY)))

    def step(self, days: int) -> None:
        self.slider.setValue(self.slider.value() + days)

    def go_to_today(self) -> None:
        self.slider.setValue(0)

    def _moved(self, days: int) -> None:
        self._date.setText(local_time(self.moment() or time.time(), clock=False))
        distance = counted(abs(days), "day")
        self._distance.setText("today" if not days else f"in {distance}" if days > 0 else f"{distance} ago")
        self._today.setEnabled(bool(days))
        self.changed.emit()
