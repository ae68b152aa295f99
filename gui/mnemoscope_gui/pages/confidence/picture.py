"""A plot as a picture that can be understood away from the window."""

from collections.abc import Sequence

from PySide6.QtCore import QBuffer, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QWidget

from mnemoscope.text import one_line
from mnemoscope_gui import theme
from mnemoscope_gui.theme import XS, L
from mnemoscope_gui.widgets.text import directed

_SCALE = 2


def png_of(plot: QWidget, title: str, captions: Sequence[tuple[str, str]]) -> bytes:
    """`captions` are the lines under the plot, each with its tone."""
    metrics = plot.fontMetrics()
    line = metrics.height() + XS
    size = plot.size() + QSize(2 * L, 2 * L + line * (1 + len(captions)))
    image = QImage(size * _SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_SCALE)
    image.fill(theme.color("base"))
    with QPainter(image) as painter:
        QWidget.render(plot, painter, QPoint(L, L + line))
        painter.setFont(plot.font())
        for place, (text, tone) in enumerate([(title, "text"), *captions]):
            area = QRect(L, L + line * place + plot.height() * bool(place), plot.width(), line)
            fitting = metrics.elidedText(
                directed(one_line(text, 200)), Qt.TextElideMode.ElideRight, area.width()
            )
            painter.setPen(theme.color(tone))
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, fitting)
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())
