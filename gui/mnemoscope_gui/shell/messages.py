"""The banner for what went wrong, and the footer for what was done and what is running."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QProgressBar

from mnemoscope_gui.context import Context
from mnemoscope_gui.theme import XS, M
from mnemoscope_gui.widgets.controls import action, button, tool_button
from mnemoscope_gui.widgets.layout import STRETCH, panel, row
from mnemoscope_gui.widgets.text import ElidedLabel, label, set_tone

_NOTICE_MS = 8000


class Banner(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self._heading, self.message = label(role="strong"), label(wrap=True)
        self.dismiss = action(self, "Dismiss", self.hide, "Shift+Esc", "close")
        self.addAction(self.dismiss)
        self.setLayout(row(self._heading, (self.message, 1), tool_button(self.dismiss), margins=(M, XS)))
        self.hide()
        context.alerted.connect(self.alert)

    def alert(self, message: str, is_error: bool) -> None:
        self._heading.setText("Error" if is_error else "Note")
        self.message.setText(message[:1200])
        for each in (self, self._heading):
            set_tone(each, "bad" if is_error else "warn")
        self.show()


class Footer(QFrame):
    def __init__(self, context: Context, undo: QAction) -> None:
        super().__init__()
        self._context = context
        self.setProperty("role", "footer")
        self.setFixedHeight(30)
        self.notice = ElidedLabel()
        self._undo = button("Undo", undo.trigger, "link")
        self._step, self._bar = ElidedLabel(role="muted"), QProgressBar(textVisible=False)
        self._bar.setFixedWidth(140)
        self._bar.setAccessibleName("Progress")
        self._step.setMaximumWidth(360)
        self.cancel = button("Cancel", lambda: context.jobs[-1].cancel(), "link")
        self._work = panel(row(self._step, self._bar, self.cancel))
        self._hint = label("Ctrl+K for commands", "caption")
        self.setLayout(row(self.notice, self._undo, STRETCH, self._work, self._hint, margins=(M, 0)))
        self._timer = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._timer.timeout.connect(lambda: self._notify("", False))
        context.noticed.connect(self._notify)
        context.jobs_changed.connect(self._show_work)
        self._notify("", False)
        self._show_work()

    def _notify(self, message: str, undoable: bool) -> None:
        self.notice.setText(message)
        self._undo.setVisible(undoable)
        if message:
            self._timer.start()

    def _show_work(self) -> None:
        jobs = self._context.jobs
        self._work.setVisible(bool(jobs))
        self._hint.setVisible(not jobs)
        if jobs:
            job = jobs[-1]
            self._step.setText(job.step)
            self._bar.setRange(0, 1000 if job.total else 0)
            self._bar.setValue(min(1000, 1000 * job.done // job.total) if job.total else 0)
