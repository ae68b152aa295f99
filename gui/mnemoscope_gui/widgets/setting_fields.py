"""An input for any setting, made from what the setting declares."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QLineEdit, QWidget

from mnemoscope.settings import Settings, Value
from mnemoscope_gui.widgets.text import tooltip


class SettingField:
    def __init__(self, name: str, settings: Settings, on_change: Callable[[], object] = lambda: None) -> None:
        self.name = name
        rules = settings.rules(name)
        self.about: str = rules["about"]
        self.widget: QWidget
        if rules["type"] is bool:
            self.widget = QCheckBox()
            changed = self.widget.toggled
        elif rules["choices"]:
            self.widget = QComboBox()
            self.widget.addItems(rules["choices"])
            changed = self.widget.currentTextChanged
        elif rules["type"] is str:
            self.widget = QLineEdit()
            changed = self.widget.textChanged
        else:
            self.widget = _number_box(rules["low"], rules["high"], Settings().flat()[name])
            changed = self.widget.valueChanged
        self.widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.widget.installEventFilter(_WheelGuard(self.widget))
        self.widget.setAccessibleName(self.about)
        self.widget.setToolTip(tooltip(f"{self.about}\n{name}"))
        self.show(settings.flat()[name])
        changed.connect(lambda _: on_change())

    def show(self, value: Value) -> None:
        self.widget.blockSignals(True)
        self.widget.setProperty(
            self._property(), float(value) if isinstance(self.widget, QDoubleSpinBox) else value
        )
        self.widget.blockSignals(False)

    def value(self) -> Value:
        value: Value = self.widget.property(self._property())
        return value

    def _property(self) -> str:
        return str(self.widget.metaObject().userProperty().name())


class _WheelGuard(QObject):
    """Scrolling a form must not change the setting that passes under the pointer."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()
            return True
        return False


class _NumberBox(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 12).replace(self.locale().groupSeparator(), "")


def _number_box(low: float, high: float, default: Value) -> QDoubleSpinBox:
    box = _NumberBox()
    box.setDecimals(0 if isinstance(default, int) else 4)
    box.setRange(low, high)
    size = float(default)
    box.setSingleStep(1 if isinstance(default, int) else 0.05 if size <= 1 else 0.5 if size < 20 else 5)
    return box
