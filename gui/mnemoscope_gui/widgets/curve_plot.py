"""Confidence over time, for one memory or several."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph
from PySide6.QtCore import QEvent
from PySide6.QtGui import QMouseEvent

from mnemoscope.confidence import curves
from mnemoscope.confidence.timeline import Timeline
from mnemoscope.curation.history import Event
from mnemoscope.settings.confidence import ConfidenceSettings
from mnemoscope.text import one_line
from mnemoscope.times import DAY, to_iso
from mnemoscope_gui import theme
from mnemoscope_gui.widgets.plot import Plot, pen
from mnemoscope_gui.widgets.text import local_time

_MARKERS = {
    "observed": ("o", "accent"),
    "echo": ("o", "faint"),
    "up": ("t1", "good"),
    "down": ("t", "bad"),
    "edited": ("d", "muted"),
    "changed": ("s", "muted"),
    "contested": ("x", "warn"),
}
_MOST_MARKERS = 120


@dataclass(frozen=True)
class Series:
    name: str
    timeline: Timeline
    settings: ConfidenceSettings
    tone: str = "accent"
    faint: bool = False
    """Drawn thin and dotted, to compare with."""
    events: Sequence[Event] = ()
    mark: str = ""
    """A digit written by the curve, so that a legend need not rely on colour."""


class CurvePlot(Plot):
    def __init__(self, name: str) -> None:
        super().__init__(name, dates=True)
        self.drawn: list[tuple[Series, curves.Curve, curves.Curve]] = []
        self._now = 0.0
        self._marks: list[tuple[float, str]] = []
        self.readout = pyqtgraph.TextItem()
        self.readout.setFont(self.small_font())
        self.readout.setZValue(20)
        self._cursor, self._date = pyqtgraph.InfiniteLine(), pyqtgraph.InfiniteLine()
        self.plotItem.getAxis("left").setTicks([[(0, "0"), (0.5, "0.5"), (1, "1")]])
        self.plotItem.setYRange(0, 1, padding=0.06)

    def show_series(self, series: Sequence[Series], now: float) -> None:
        self._now = now
        end = max(
            (
                curves.forecast_end(each.timeline.start, now, each.settings.half_life(each.timeline.tier))
                for each in series
            ),
            default=now,
        )
        self.drawn = [
            (each, *curves.past_and_forecast(each.timeline, each.settings, now, end)) for each in series
        ]
        self.redraw()

    def mark_date(self, at: float) -> None:
        self._date.setPos(at)

    def draw(self) -> None:
        self._marks = []
        self.plotItem.getAxis("bottom").setStyle(showValues=bool(self.drawn))
        if not self.drawn:
            return
        start, end = min(past.times[0] for _, past, _ in self.drawn), self.drawn[0][2].times[-1]
        self.plotItem.setXRange(start, end, padding=0.03)
        self.add_level(self.drawn[-1][0].settings.healthy, "healthy")
        self.plotItem.addItem(pyqtgraph.InfiniteLine(self._now, pen=pen("line")))
        for series, past, ahead in self.drawn:
            self._draw_curve(series, past, ahead)
            self._draw_markers(series)
        self._date.setPen(pen("edge"))
        self.plotItem.addItem(self._date, ignoreBounds=True)
        self._cursor.setPen(pen("faint"))
        self.readout.setColor(theme.color("text"))
        self.readout.fill = pyqtgraph.mkBrush(theme.color("hover", 0.92))
        for item in (self._cursor, self.readout):
            self.plotItem.addItem(item, ignoreBounds=True)
            item.hide()

    def table(self) -> tuple[Sequence[str], Iterable[Sequence[Any]]]:
        return ("memory", "settings", "time", "confidence", "forecast"), [
            (
                series.name,
                "compared" if series.faint else "shown",
                to_iso(at),
                round(value, 5),
                curve is ahead,
            )
            for series, past, ahead in self.drawn
            for curve in (past, ahead)
            for at, value in zip(curve.times.tolist(), curve.values.tolist(), strict=True)
        ]

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self.drawn:
            self._read_out(self.plotItem.vb.mapSceneToView(self.mapToScene(event.position().toPoint())).x())

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._cursor.hide()
        self.readout.hide()

    def _draw_curve(self, series: Series, past: curves.Curve, ahead: curves.Curve) -> None:
        width, alpha = (1.0, 0.55) if series.faint else (2.0, 1.0)
        alone = sum(not each.faint for each, _, _ in self.drawn) == 1 and not series.faint
        fill = {"fillLevel": 0, "brush": theme.color(series.tone, 0.08)} if alone else {}
        for curve, look in (
            (past, {"pen": pen(series.tone, width, alpha=alpha), **fill}),
            (ahead, {"pen": pen(series.tone, width * 0.75, dashed=True, alpha=alpha)}),
        ):
            self.plotItem.addItem(pyqtgraph.PlotCurveItem(curve.times, curve.values, antialias=True, **look))
        if series.mark:
            # Each mark stands at its own time, since curves often end together.
            place = len(ahead.times) * int(series.mark) // (len(theme.SERIES) + 1)
            mark = pyqtgraph.TextItem(series.mark, theme.color(series.tone), anchor=(0.5, 0.1))
            mark.setPos(ahead.times[place], ahead.values[place])
            self.plotItem.addItem(mark)

    def _draw_markers(self, series: Series) -> None:
        if not series.events:
            return
        events = [event for event in series.events if not event.undone]
        marks = [
            (event.at, str(event.kind), event.summary)
            for event in events[:: -(len(events) // -_MOST_MARKERS) or 1]
        ]
        marks += [(start, "contested", "Contested") for start, _ in series.timeline.contested]
        times = np.clip([at for at, _, _ in marks], min(series.timeline.start, self._now), self._now)
        values = curves.values_at(series.timeline, series.settings, times, self._now)
        self._marks = [(at, summary) for at, (_, _, summary) in zip(times.tolist(), marks, strict=True)]
        for kind, (symbol, tone) in _MARKERS.items():
            if rows := [place for place, mark in enumerate(marks) if mark[1] == kind]:
                look = {"symbol": symbol, "size": 10, "brush": theme.color(tone), "pen": pen("base")}
                self.plotItem.addItem(
                    pyqtgraph.ScatterPlotItem(times[rows], values[rows], antialias=True, **look)
                )

    def _read_out(self, at: float) -> None:
        (left, right), _ = self.plotItem.viewRange()
        near = min(reversed(self._marks), key=lambda mark: abs(mark[0] - at), default=None)
        on_mark = near is not None and abs(near[0] - at) < (right - left) / 60
        at = max(near[0] if near and on_mark else at, min(past.times[0] for _, past, _ in self.drawn))
        values = [
            f"{series.mark} {self._value_at(series, at):.2f}"
            for series, past, _ in self.drawn
            if not series.faint and at >= past.times[0]
        ]
        note = f"\n{one_line(near[1], 40)}" if near and on_mark else "\nforecast" * (at > self._now + DAY)
        self.readout.setText(f"{local_time(at, clock=False)}  {'  '.join(values)}{note}")
        self.readout.setAnchor((1 if at > (left + right) / 2 else 0, 1))
        self.readout.setPos(at, 0)
        self._cursor.setPos(at)
        self._cursor.show()
        self.readout.show()

    def _value_at(self, series: Series, at: float) -> float:
        return float(curves.values_at(series.timeline, series.settings, np.array([at]), self._now)[0])
