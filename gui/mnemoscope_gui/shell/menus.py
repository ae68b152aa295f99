"""The menu bar, with the actions that work on every page."""

from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QUrl
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox

from mnemoscope import logs
from mnemoscope.store import Store, undo
from mnemoscope.text import one_line
from mnemoscope_gui import theme
from mnemoscope_gui.pages import PAGES
from mnemoscope_gui.pages.base import Page
from mnemoscope_gui.shell.palette import CommandPalette
from mnemoscope_gui.shell.store_files import StoreFiles
from mnemoscope_gui.widgets.controls import Slot, action

if TYPE_CHECKING:
    from mnemoscope_gui.shell.window import MainWindow


class Menus(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self._context = window, window.context
        self._files = StoreFiles(window)
        self._menus: list[QMenu] = []
        self._submenus: dict[str, QMenu] = {}
        self._add_file_menu()
        edit = self._menu("&Edit")
        self.undo = self._add(edit, "Undo", partial(self._turn, back=True), "Ctrl+Z")
        self.redo = self._add(edit, "Redo", partial(self._turn, back=False), "Ctrl+Shift+Z", "Ctrl+Y")
        self._skip = self._add(edit, "Keep the last action and undo past it", self._skip_undo)
        edit.addSeparator()
        self._add(edit, "Settings…", self._files.edit_settings, "Ctrl+,")
        self._add_view_menu()
        self._page_menu = self._menu("")
        help_menu = self._menu("&Help")
        self._add(help_menu, "Commands and shortcuts…", self.open_palette, "Ctrl+K", "F1")
        self._add(help_menu, "Show the log file", self._show_log)
        self._add(help_menu, "About Mnemoscope", self._about)
        self._context.changed.connect(self._name_undo)
        self._name_undo()

    def show_page(self, title: str, page: Page) -> None:
        for each in self._page_menu.actions():
            self._page_menu.removeAction(each)
        for old in self._submenus.values():
            old.deleteLater()
        self._submenus = {}
        self._page_menu.setTitle(f"&{title}")
        for each in page.actions():
            if (name := each.data()) and name not in self._submenus:
                self._submenus[name] = self._page_menu.addMenu(name)
            self._submenus.get(name, self._page_menu).addAction(each)
        self._page_menu.menuAction().setVisible(bool(page.actions()))

    def open_palette(self) -> CommandPalette:
        self._list_scopes()
        groups = [(self._page_menu, self._window.page.actions())]
        groups += [
            (menu, menu.actions()) for menu in (*self._menus, self._scopes) if menu is not self._page_menu
        ]
        commands = [
            (menu.title().replace("&", ""), each)
            for menu, actions in groups
            for each in actions
            if not each.isSeparator() and each is not self._scopes.menuAction()
        ]
        palette = CommandPalette(self._window, commands)
        palette.show()
        return palette

    def _menu(self, title: str) -> QMenu:
        self._menus.append(self._window.menuBar().addMenu(title))
        return self._menus[-1]

    def _add(self, menu: QMenu, text: str, slot: Slot, *keys: str) -> QAction:
        made = action(self, text, slot, keys)
        menu.addAction(made)
        return made

    def _add_file_menu(self) -> None:
        menu, go_to = self._menu("&File"), self._context.go_to
        self._add(menu, "Import files…", partial(go_to, "sources", choose="files"), "Ctrl+I")
        self._add(menu, "Import a folder…", partial(go_to, "sources", choose="folder"), "Ctrl+Shift+I")
        self._add(menu, "Export memories…", self._files.export, "Ctrl+Shift+E")
        self._add(menu, "Connect an agent…", partial(go_to, "sources", tab="agents"))
        menu.addSeparator()
        self._add(menu, "Open a store…", self._files.open_store, "Ctrl+O")
        self._add(menu, "Open the demo", self._context.demo_wanted.emit)
        menu.addSeparator()
        self._add(menu, "Do background work now", self._context.caretaker.run_now, "F5")
        self._add(menu, "Check and repair the store", self._files.check)
        self._add(menu, "Back up the store…", self._files.back_up)
        self._add(menu, "Restore a backup…", self._files.restore)
        menu.addSeparator()
        self._add(menu, "Close the window", self._window.ask_to_close, "Ctrl+Q", "Ctrl+W")

    def _add_view_menu(self) -> None:
        menu = self._menu("&View")
        for place, (name, info) in enumerate(PAGES.items(), 1):
            if info.icon:
                self._add(menu, f"Go to {info.title}", partial(self._context.go_to, name), f"Ctrl+{place}")
        menu.addSeparator()
        self._scopes = menu.addMenu("Scope")
        self._scopes.aboutToShow.connect(self._list_scopes)
        menu.addSeparator()
        themes = QActionGroup(self)
        for choice in theme.CHOICES:
            made = self._add(menu, f"{choice.title()} theme", partial(self._choose_theme, choice))
            made.setCheckable(True)
            made.setChecked(choice == self._context.state.value("window/theme", "system"))
            themes.addAction(made)

    def _list_scopes(self) -> None:
        self._scopes.clear()
        named = sorted(self._context.overview.scope_names.items(), key=lambda pair: pair[1].casefold())
        for scope, name in ((None, "All scopes"), *named):
            made = self._scopes.addAction(
                one_line(name, 60).replace("&", "&&"), partial(self._context.set_scope, scope)
            )
            made.setCheckable(True)
            made.setChecked(scope == self._context.scope)

    def _choose_theme(self, choice: str) -> None:
        self._context.state.setValue("window/theme", choice)
        if isinstance(app := QApplication.instance(), QApplication):
            theme.apply(app, choice)

    def _name_undo(self) -> None:
        # Both stay enabled: a key pressed right after a change must not wait for the next overview.
        overview = self._context.overview
        self.undo.setText(f"Undo: {overview.next_undo.label}" if overview.next_undo else "Undo")
        self.redo.setText(f"Redo: {overview.next_redo.label}" if overview.next_redo else "Redo")
        self._skip.setEnabled(overview.next_undo is not None)

    def _turn(self, *, back: bool) -> None:
        turn, deed = (undo.undo, "Undone") if back else (undo.redo, "Redone")

        def if_short(store: Store) -> str | None:
            step = undo.next_undo(store) if back else undo.next_redo(store)
            if step is None:
                return f"There is nothing to {'undo' if back else 'redo'}"
            return None if step.is_long else f"{deed}: {turn(store)}"

        def report(notice: str | None) -> None:
            if notice is None:
                title = "Undoing" if back else "Redoing"
                self._context.start_job(title, turn, done=lambda label: report(f"{deed}: {label}"))
            else:
                self._context.notify(notice)

        self._context.write(if_short, report)

    def _skip_undo(self) -> None:
        self._context.write(undo.skip_undo, lambda label: self._context.notify(f"Left as it is: {label}"))

    def _show_log(self) -> None:
        path = logs.log_file()
        if not path.exists():
            self._context.notify(f"Nothing has been logged. The log file will be {path}")
        elif not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            self._context.notify(f"The log file is {path}")

    def _about(self) -> None:
        box = QMessageBox(self._window)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setWindowTitle("About Mnemoscope")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(
            f"Mnemoscope {version('mnemoscope')}\nAn inspector for the memory of AI agents. MIT licence."
            f"\n\nThis store: {self._context.path}"
        )
        box.open()
