"""A list of memories, those about to fade, most trusted or picked, and the curves of the chosen ones."""

import time
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QStackedWidget, QTabBar

from mnemoscope.browse import survey
from mnemoscope.browse.browser import Browser, Request
from mnemoscope.browse.query import VIEWS
from mnemoscope.confidence.columns import Array
from mnemoscope.confidence.timeline import Timeline
from mnemoscope.settings.confidence import ConfidenceSettings
from mnemoscope.store import memories
from mnemoscope.values import Record
from mnemoscope_gui import theme
from mnemoscope_gui.context import Context
from mnemoscope_gui.widgets.controls import EmptyState, Table, action, tool_button
from mnemoscope_gui.widgets.curve_plot import CurvePlot, Series
from mnemoscope_gui.widgets.layout import STRETCH, column, panel, row

FADING, TRUSTED, PICKED = range(3)
_MOST_LISTED = 50
_HINTS = {
    FADING: (
        "Nothing is about to fade",
        "Drag across a plot above to pick memories and compare their curves.",
    ),
    TRUSTED: ("There are no facts here", "Drag across a plot above to pick other memories."),
    PICKED: ("Nothing is picked", "Drag across a plot above, or select rows in Memories and press C."),
}


class Comparison(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._settings = context.overview.settings.confidence
        self._picked: Array = np.zeros(0, np.uint32)
        self._is_first_list = True
        self._listed: list[int] = []
        self._curves: Sequence[tuple[Record, Timeline]] = ()
        self.plot = CurvePlot("Confidence over time")
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Which memories")
        self.tabs.addTab("About to fade")
        self.tabs.addTab("Most trusted")
        self.tabs.addTab("Picked")
        self.table = Table("Memories to compare", ["", "Now", "Memory", "Served"], wide=2)
        self.table.setSelectionMode(Table.SelectionMode.ExtendedSelection)
        self._empty, self._body = EmptyState("", "", ""), QStackedWidget()
        self._body.addWidget(self.table)
        self._body.addWidget(self._empty)
        self._open = tool_button(action(self, "Open in Memories", self.open_in_memories, icon="open-in-app"))
        self.listing = panel(column(row(self.tabs, STRETCH, self._open), (self._body, 1), gap=0))
        self.tabs.currentChanged.connect(self.refresh)
        self.table.itemSelectionChanged.connect(self._ask_for_curves)
        self.table.itemActivated.connect(
            lambda: context.go_to("memories", numbers=np.array([self.table.current_value()]))
        )

    def pick(self, numbers: Array) -> None:
        self._picked = numbers
        self.tabs.setTabText(PICKED, f"Picked ({len(numbers):,})")
        self.tabs.setCurrentIndex(PICKED)
        self.refresh()

    def try_settings(self, settings: ConfidenceSettings) -> None:
        self._settings = settings
        self._draw()

    def refresh(self) -> None:
        scope, tab, picked = self._context.scope, self.tabs.currentIndex(), self._picked

        def read(browser: Browser) -> list[tuple[int, Record, int]]:
            if tab == FADING:
                numbers = survey.about_to_fade(browser, scope, _MOST_LISTED)
            else:
                trusted = Request("", VIEWS["Facts"], scope, "confidence", True)
                found = picked if tab == PICKED else browser.listing(trusted, None).numbers
                numbers = found[:_MOST_LISTED].tolist()
            records, served = (
                memories.by_numbers(browser.store, numbers),
                survey.times_served(browser.store, numbers),
            )
            return [
                (number, records[number], served.get(number, 0)) for number in numbers if number in records
            ]

        self._context.browse(read, self._list, key=self)

    def open_in_memories(self) -> None:
        if self.tabs.currentIndex() == PICKED:
            self._context.go_to("memories", numbers=self._picked)
        elif self.tabs.currentIndex() == TRUSTED:
            self._context.go_to("memories", numbers=np.array(self._listed, np.uint32))
        else:
            self._context.go_to("memories", view="Fading", query="")

    def legend(self) -> list[tuple[str, str]]:
        """The number and text of each curve, with its tone."""
        toned = zip(self._curves, theme.SERIES, strict=False)
        return [(f"{place}: {record.text}", tone) for place, ((record, _), tone) in enumerate(toned, 1)]

    def _chosen(self) -> list[int]:
        places = sorted(index.row() for index in self.table.selectionModel().selectedRows())
        return [self._listed[place] for place in places[: len(theme.SERIES)]]

    def _list(self, found: Sequence[tuple[int, Record, int]]) -> None:
        is_first, self._is_first_list = self._is_first_list, False
        if is_first and not found and self.tabs.currentIndex() == FADING:
            self.tabs.setCurrentIndex(TRUSTED)  # in a young store, the what-if panel still has curves to move
            return
        chosen, listed = self._chosen(), [number for number, _, _ in found]
        chosen = chosen if set(listed) == set(self._listed) else listed[:3]
        self._listed = listed
        items = self.table.show_rows(
            (number, ["", f"{record.confidence:.2f}", record.text, f"{served:,}"])
            for number, record, served in found
        )
        self.table.blockSignals(True)
        for number, item in zip(listed, items, strict=True):
            item.setSelected(number in chosen)
        self.table.blockSignals(False)
        self._empty.say(*_HINTS[self.tabs.currentIndex()])
        self._body.setCurrentIndex(not found)
        self._open.setVisible(bool(found))
        self._ask_for_curves()

    def _ask_for_curves(self) -> None:
        chosen = self._chosen()
        for place, number in enumerate(self._listed):
            if item := self.table.topLevelItem(place):
                item.setText(0, str(chosen.index(number) + 1) if number in chosen else "")
                item.setForeground(
                    0, theme.color(theme.SERIES[chosen.index(number) if number in chosen else 0])
                )
        self._context.reads.ask(lambda store: survey.timelines(store, chosen), self._take_curves, key=self)

    def _take_curves(self, found: Sequence[tuple[Record, Timeline]]) -> None:
        self._curves = found
        self._draw()

    def _draw(self) -> None:
        in_force = self._context.overview.settings.confidence
        toned = list(zip(self._curves, theme.SERIES, strict=False))
        before = [Series(record.text, course, in_force, tone, faint=True) for (record, course), tone in toned]
        tried = [
            Series(record.text, course, self._settings, tone, mark=str(place))
            for place, ((record, course), tone) in enumerate(toned, 1)
        ]
        self.plot.show_series(before * (self._settings != in_force) + tried, time.time())
