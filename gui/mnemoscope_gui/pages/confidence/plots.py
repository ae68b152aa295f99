"""The distribution of confidence, and confidence against age. A drag on either picks memories."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyqtgraph
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QGraphicsRectItem

from mnemoscope.browse.survey import BARS, GRID, Survey, age_scale
from mnemoscope_gui import theme
from mnemoscope_gui.widgets.plot import Plot, pen

_EDGES = np.linspace(0, 1, BARS + 1)
_AGES = {"new": 0, "2d": 2, "1w": 7, "1mo": 30, "3mo": 91, "1y": 365, "5y": 1826, "30y": 10957}
_SHARES = [(each, f"{each:g}") for each in (0, 0.25, 0.5, 0.75, 1)]
_ALL = (-1e9, 1e9)


class _SurveyPlot(Plot):
    picked = Signal(object, object)
    """A range of scaled ages, and one of confidences."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.survey: Survey | None = None
        self._healthy = -1.0
        self._anchor: QPointF | None = None
        self._frame = QGraphicsRectItem()
        self.setCursor(Qt.CursorShape.CrossCursor)

    def show_survey(self, survey: Survey, healthy: float) -> None:
        """Only the data is replaced, which is quick enough to follow the time slider."""
        self.survey = survey
        if healthy != self._healthy:
            self._healthy = healthy
            self.redraw()
        else:
            self.fill(survey)

    def forget_pick(self) -> None:
        self._frame.hide()

    def fill(self, survey: Survey) -> None:
        raise NotImplementedError

    def ranges(self, area: QRectF) -> tuple[Sequence[float], Sequence[float]]:
        raise NotImplementedError

    def framed(self, area: QRectF) -> QRectF:
        return area

    def draw(self) -> None:
        self._frame.setPen(pen("accent"))
        self._frame.setBrush(theme.color("accent", 0.12))
        self.plotItem.addItem(self._frame, ignoreBounds=True)
        if self.survey:
            self.fill(self.survey)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._anchor = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._anchor is not None:
            self._frame.setRect(self.framed(self._dragged(self._anchor, event.position())))
            self._frame.show()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._anchor is not None:
            self.mouseMoveEvent(event)
            self.picked.emit(*self.ranges(self._dragged(self._anchor, event.position())))
            self._anchor = None

    def _dragged(self, start: QPointF, end: QPointF) -> QRectF:
        area = QRectF(start, end).normalized().adjusted(-3, -3, 3, 3)  # so that a click picks a point
        corners = (self.plotItem.vb.mapSceneToView(corner) for corner in (area.topLeft(), area.bottomRight()))
        return QRectF(*corners).normalized()


class Distribution(_SurveyPlot):
    def __init__(self) -> None:
        super().__init__("Distribution of confidence")
        self.plotItem.getAxis("bottom").setTicks([_SHARES])
        self.plotItem.getAxis("left").setWidth(44)
        self.plotItem.setXRange(0, 1, padding=0.02)

    def draw(self) -> None:
        healthy = _EDGES[:-1] >= self._healthy - 1e-9
        self._parts = [
            (
                pyqtgraph.BarGraphItem(
                    x0=_EDGES[:-1][part],
                    width=0.9 / BARS,
                    height=0,
                    brush=theme.color(tone),
                    pen=pyqtgraph.mkPen(None),
                ),
                part,
            )
            for tone, part in (("accent", ~healthy), ("good", healthy))
            if part.any()
        ]
        self._in_force = pyqtgraph.PlotCurveItem(pen=pen("text"))
        for item in (*(bars for bars, _ in self._parts), self._in_force):
            self.plotItem.addItem(item)
        self.add_level(self._healthy, "healthy", vertical=True)
        super().draw()

    def fill(self, survey: Survey) -> None:
        for bars, part in self._parts:
            bars.setOpts(height=survey.bars[part])
        before = survey.bars_in_force
        self._in_force.setVisible(before is not None)
        if before is not None:
            self._in_force.setData(_EDGES, before, stepMode="center")
        top = _round_up(max(survey.bars.max(), 0 if before is None else before.max()))
        if top != self.plotItem.viewRange()[1][1]:
            self.plotItem.setYRange(0, top, padding=0)
            self.plotItem.getAxis("left").setTicks([[(each, _short(each)) for each in (0, top // 2, top)]])

    def framed(self, area: QRectF) -> QRectF:
        return QRectF(area.left(), 0, area.width(), self.plotItem.viewRange()[1][1])

    def ranges(self, area: QRectF) -> tuple[Sequence[float], Sequence[float]]:
        return _ALL, (np.floor(area.left() * BARS) / BARS, np.ceil(area.right() * BARS) / BARS)

    def table(self) -> tuple[Sequence[str], Iterable[Sequence[Any]]]:
        counts = self.survey.bars.tolist() if self.survey else []
        return ("from", "to", "memories"), [
            (place / BARS, (place + 1) / BARS, n) for place, n in enumerate(counts)
        ]


class AgePlot(_SurveyPlot):
    def __init__(self) -> None:
        super().__init__("Confidence against age")
        self.plotItem.getAxis("left").setTicks([_SHARES[::2]])
        self.plotItem.getAxis("bottom").setTicks(
            [[(float(age_scale(days)), name) for name, days in _AGES.items()]]
        )
        self.plotItem.setYRange(0, 1, padding=0.04)

    def draw(self) -> None:
        self._shades = np.array(
            [theme.color("accent", alpha).getRgb() for alpha in (0, *np.linspace(0.3, 1, 255))], np.uint8
        )
        self._density = pyqtgraph.ImageItem()
        self._points = pyqtgraph.ScatterPlotItem(
            size=6, brush=theme.color("accent", 0.55), pen=None, antialias=True
        )
        self.plotItem.addItem(self._density)
        self.plotItem.addItem(self._points)
        self.add_level(self._healthy, "healthy", at_start=True)
        super().draw()

    def fill(self, survey: Survey) -> None:
        self._density.setVisible(survey.points is None)
        self._points.setVisible(survey.points is not None)
        if survey.points is not None:
            self._points.setData(*survey.points)
        else:
            shades = np.ceil(np.log1p(survey.density) / np.log1p(survey.density.max()) * 255).astype(np.uint8)
            self._density.setImage(self._shades[shades], autoLevels=False, rect=(0, 0, survey.widest_age, 1))
        self.show_across(0, survey.widest_age)

    def ranges(self, area: QRectF) -> tuple[Sequence[float], Sequence[float]]:
        return (area.left(), area.right()), (area.top(), area.bottom())

    def table(self) -> tuple[Sequence[str], Iterable[Sequence[Any]]]:
        if (survey := self.survey) is None:
            return (), ()
        if survey.points:
            ages, values, counts = *survey.points, np.ones(survey.total, int)
        else:
            across, up = np.nonzero(survey.density)
            ages, values, counts = (
                (across + 0.5) / GRID[0] * survey.widest_age,
                (up + 0.5) / GRID[1],
                survey.density[across, up],
            )
        columns = (np.round(10 ** ages.astype(float) - 1, 2), np.round(values.astype(float), 4), counts)
        return ("age in days", "confidence", "memories"), zip(
            *(each.tolist() for each in columns), strict=True
        )


def _round_up(count: int) -> int:
    size = 10 ** max(0, len(str(count)) - 1)
    return int(next(step * size for step in (2, 4, 6, 8, 10, 12) if step * size >= count * 1.1))


def _short(count: int) -> str:
    return f"{count / 1000:g}k" if count >= 1000 else str(count)
