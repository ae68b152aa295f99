"""Painting the cells of the table. A page has some 150, so what can be kept from frame to frame is."""

from PySide6.QtCore import QObject, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap, QStaticText, QTextOption
from PySide6.QtWidgets import QWidget

from mnemoscope.values import Record
from mnemoscope_gui import theme
from mnemoscope_gui.pages.memories.model import CONFIDENCE, TEXT, Row
from mnemoscope_gui.theme import COLORS, XS
from mnemoscope_gui.widgets.standing import KIND_ICONS, verdict

_ICON, _BAR = 16, 44
_MOST_TEXTS = 1500
_STATUS_ICONS = {"held": "shield-alert-outline", "archived": "archive-outline", "superseded": "history"}


class RowPainter(QObject):
    def __init__(self, table: QWidget, row_height: int) -> None:
        super().__init__(table)
        self._metrics, self._height = table.fontMetrics(), row_height
        self._text_top = (row_height - self._metrics.height()) // 2
        self._pictures: dict[tuple[str, str], QPixmap] = {}
        self._texts: dict[tuple[str, int], QStaticText] = {}
        theme.events.changed.connect(self._forget_pictures)

    def paint(
        self, painter: QPainter, row: Row, top: int, columns: list[tuple[int, int, int]], healthy: float
    ) -> None:
        """`columns` have their place in the model, their left edge and their width."""
        record, middle = row.record, top + self._height // 2
        for column, left, width in columns:
            right = left + width
            if column == CONFIDENCE:
                painter.setPen(Qt.PenStyle.NoPen)
                for tone, share in (("line", 1.0), (verdict(record, healthy)[1], record.confidence)):
                    painter.setBrush(COLORS[tone])
                    painter.drawRoundedRect(QRectF(left, middle - 2, _BAR * share, 5), 2.5, 2.5)
                left, right = left + _BAR + 6, right + 2 * XS
            elif column == TEXT:
                for mark in _marks(record):
                    painter.drawPixmap(left, middle - _ICON // 2, self._picture(mark))
                    left += _ICON + XS
            if text := row.cells[column]:
                painter.setPen(COLORS["text" if column <= TEXT and record.status == "active" else "muted"])
                laid_out = self._laid_out(text, right - left)
                # Another script's font may be taller, and would hang below the line.
                inset = (
                    self._text_top if text.isascii() else (self._height - int(laid_out.size().height())) // 2
                )
                painter.drawStaticText(left, top + inset, laid_out)

    def _laid_out(self, text: str, width: int) -> QStaticText:
        if (known := self._texts.get((text, width))) is None:
            if len(self._texts) > _MOST_TEXTS:
                self._texts.clear()
            known = self._texts[text, width] = QStaticText(self._elided(text, width))
            known.setTextFormat(Qt.TextFormat.PlainText)
            known.setTextOption(QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute))
        return known

    def _elided(self, text: str, width: int) -> str:
        # Shaping costs by the letter, so first try with no more letters than are likely to fit.
        for likely in (text[: width // 5], text):
            elided = self._metrics.elidedText(likely, Qt.TextElideMode.ElideRight, width)
            if elided != likely or likely == text:
                break
        return elided

    def _picture(self, mark: tuple[str, str]) -> QPixmap:
        if mark not in self._pictures:
            self._pictures[mark] = theme.icon(*mark).pixmap(_ICON, _ICON)
        return self._pictures[mark]

    def _forget_pictures(self) -> None:
        self._pictures.clear()


def _marks(record: Record) -> list[tuple[str, str]]:
    marks = [(KIND_ICONS[record.kind], "muted")] if record.kind != "fact" else []
    if record.kind == "message" and record.source == "user":
        marks = [("account-outline", "accent")]
    if record.status != "active":
        marks.append((_STATUS_ICONS[record.status], "muted"))
    if record.pinned:
        marks.append(("pin", "accent"))
    if record.contested:
        marks.append(("not-equal-variant", "warn"))
    return marks
