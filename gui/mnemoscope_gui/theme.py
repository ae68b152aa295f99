"""Colours, spacing, icons and the style sheet, in light and dark."""

from string import Template

import qtawesome
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from mnemoscope.paths import resource

XS, S, M, L, XL = 4, 8, 12, 16, 24
"""The one spacing scale."""

CHOICES = ("system", "light", "dark")

PALETTE = {
    # name: (light, dark)
    "base": ("#ffffff", "#1b1c21"),
    "panel": ("#f5f5f8", "#151619"),
    "raised": ("#fafafc", "#23242b"),
    "hover": ("#ececf2", "#2b2c35"),
    "line": ("#e2e2ea", "#30313a"),
    "edge": ("#c6c6d2", "#4a4b58"),
    "text": ("#1d1d24", "#e9e9ef"),
    "muted": ("#5f5f6e", "#a3a3b2"),
    "faint": ("#9696a4", "#6f707e"),
    "accent": ("#5151cd", "#a3a3fb"),
    "on_accent": ("#ffffff", "#15152b"),
    "accent_soft": ("#e9e9fc", "#2e2e52"),
    "good": ("#17714a", "#62cf9a"),
    "good_soft": ("#dff4e8", "#1a372a"),
    "warn": ("#8f5500", "#efb859"),
    "warn_soft": ("#fdf0d5", "#3b2f16"),
    "bad": ("#b92b37", "#ff949a"),
    "bad_soft": ("#fde7e9", "#442125"),
}

COLORS = {name: QColor(light) for name, (light, _) in PALETTE.items()}
"""Changed in place when the theme does, so icons and painters that hold one follow it."""

SERIES = ("accent", "good", "warn", "bad", "muted")
"""Colours for several curves on one plot."""


class _Events(QObject):
    changed = Signal()


events = _Events()


def color(name: str, alpha: float = 1.0) -> QColor:
    tinted = QColor(COLORS[name])
    tinted.setAlphaF(alpha)
    return tinted


def icon(name: str, tone: str = "muted") -> QIcon:
    """A Material Design icon, such as `pin-outline`."""
    made: QIcon = qtawesome.icon(f"mdi6.{name}", color=COLORS[tone], color_disabled=COLORS["faint"])
    return made


def code_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setStyleHint(QFont.StyleHint.Monospace)
    font.setPointSizeF(QApplication.font().pointSizeF() - 0.5)
    return font


def apply(app: QApplication, choice: str) -> None:
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = choice == "dark" or (choice != "light" and system_is_dark)
    for name, pair in PALETTE.items():
        COLORS[name].setRgba(QColor(pair[dark]).rgba())
    size = app.font().pointSizeF()
    sheet = Template(resource("style/window.qss").read_text(encoding="utf-8")).substitute(
        {name: value.name() for name, value in COLORS.items()},
        small=f"{size - 1:g}pt",
        large=f"{size + 1.5:g}pt",
        title=f"{size + 5:g}pt",
        figure=f"{size + 11:g}pt",
        images=resource("style").as_posix(),
        mode="dark" if dark else "light",
    )
    if sheet != app.styleSheet():
        app.setPalette(_palette())
        app.setStyleSheet(sheet)
        events.changed.emit()


def _palette() -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(COLORS["raised"], COLORS["base"])
    for name, roles in {
        "base": (role.Window, role.Base),
        "raised": (role.AlternateBase, role.Button, role.ToolTipBase),
        "text": (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText),
        "muted": (role.PlaceholderText,),
        "accent": (role.Link, role.LinkVisited, role.Accent),
        "accent_soft": (role.Highlight,),
    }.items():
        for each in roles:
            palette.setColor(each, COLORS[name])
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, COLORS["faint"])
    return palette
