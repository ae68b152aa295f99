import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QTabBar, QTreeView, QWidget

from mnemoscope.store import memories
from mnemoscope_gui.pages import PAGES
from tests.gui.driving import click, open_dialog, press, settle, shown_text, type_text
from tests.support import remember


def test_tab_reaches_every_control_and_the_focus_is_never_hidden(open_window, store):
    remember(store, "Use pnpm")
    window = open_window()
    for name in PAGES:
        for _ in range(2):  # the second time, a page shows at once what it had
            window.open_page("memories")
            page = window.open_page(name)
            settle(window)
            assert QApplication.focusWidget().isVisible(), name
        reached = []
        while (focused := QApplication.focusWidget()) not in reached:
            reached.append(focused)
            press(window, "Tab")
        controls = [
            each
            for each in page.findChildren(QWidget)
            if isinstance(each, QAbstractButton | QComboBox | QLineEdit | QTabBar | QTreeView)
            and each.isVisible()
            and each.isEnabled()
            and each.focusPolicy() & Qt.FocusPolicy.TabFocus
            and not each.focusProxy()
        ]
        assert [each.accessibleName() for each in controls if each not in reached] == [], name


def test_enter_on_cancel_cancels(open_window, store):
    window = open_window()
    press(window, "N")
    dialog = open_dialog(window)
    type_text(window, "Use pnpm")
    dialog.cancel.setFocus()
    press(window, "Return")
    assert not list(memories.listed(store))


def test_a_scope_is_chosen_in_the_palette_and_one_without_facts_offers_its_episodes(open_window, store):
    remember(store, "Use pnpm")
    remember(store, "Please fix the build", kind="message", scope="shop")
    window = open_window()
    press(window, "Ctrl+K")
    palette = open_dialog(window)
    palette.search.setText("scope shop")
    palette.search.returnPressed.emit()
    settle(window)
    assert "No facts in shop yet" in shown_text(window.page)
    click(window, "Show its episodes")
    assert (window.context.scope, window.page.inspector.shown.record.kind) == ("shop", "message")


@pytest.mark.parametrize("focused", [False, True])
def test_the_wheel_changes_only_the_setting_that_has_the_focus(open_window, store, focused):
    remember(store, "Use pnpm")
    field = open_window("confidence").page.what_if.fields["half_life_declarative"]
    before, spot = field.value(), QPointF(5, 5)
    if focused:
        field.widget.setFocus()
    keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    wheel = QWheelEvent(spot, spot, QPoint(), QPoint(0, -120), *keys, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(field.widget, wheel)
    assert (field.value() != before) == focused


def test_the_first_window_and_every_menu_fit_the_screen(open_window, store):
    remember(store, "Use pnpm")
    window = open_window()
    assert window.height() < window.screen().availableSize().height()
    for name in PAGES:
        window.open_page(name)
        assert max(len(each.menu().actions()) for each in window.menuBar().actions()) <= 23, name
