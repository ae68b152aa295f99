import csv

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from mnemoscope.browse import survey
from mnemoscope.curation import votes
from mnemoscope.times import DAY
from tests.gui.driving import click, press, settle, type_text
from tests.support import remember


@pytest.fixture
def window(open_window, store, clock):
    remember(store, "=cmd() is an old fact", at=clock() - 400 * DAY)
    votes.vote(store, [remember(store, "Use pnpm", source="agent", at=clock() - DAY).id], True)
    return open_window("confidence")


def drag(plot, start, end):
    points = [plot.mapFromScene(plot.plotItem.vb.mapViewToScene(QPointF(*each))) for each in (start, end)]
    QTest.mousePress(plot.viewport(), Qt.MouseButton.LeftButton, pos=points[0])
    QTest.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton, pos=points[1])


def test_the_slider_shows_the_store_on_other_dates(window):
    assert window.page.summary.text().startswith("2 memories · 1 healthy")
    press(window, "PgUp", "PgUp", "PgUp", "PgUp")
    assert window.page.summary.text().startswith("2 memories · 0 healthy")
    press(window, "T", "[")
    assert window.page.summary.text().startswith("1 memory · 0 healthy")


def test_what_if_redraws_before_it_is_applied(window, store):
    curves = window.page.comparison.plot
    before = curves.drawn[-1][1].values[-1]
    box = window.page.what_if.fields["half_life_declarative"].widget
    box.setFocus()
    box.selectAll()
    type_text(window, "3000")
    assert curves.drawn[-1][1].values[-1] > before + 0.05
    assert store.settings.confidence.half_life_declarative == 365
    click(window, "Apply")
    assert store.settings.confidence.half_life_declarative == 3000


@pytest.mark.parametrize("most_points", [1500, 1])
def test_a_drag_picks_memories_and_opens_them(window, monkeypatch, most_points):
    monkeypatch.setattr(survey, "MOST_POINTS", most_points)
    window.page.refresh()
    settle(window)
    drag(window.page.ages, (0.01, 0.6), (1, 0.9))
    settle(window)
    assert [series.name for series, _, _ in window.page.comparison.plot.drawn] == ["Use pnpm"]
    drag(window.page.distribution, (0.3, 0.5), (0.5, 0.5))
    settle(window)
    click(window, "Open in Memories")
    assert (window.page.table.rows.rowCount(), window.page.inspector.shown.record.text[:6]) == (1, "=cmd()")


def test_plots_export_as_png_and_csv(window, tmp_path):
    page = window.page
    for name, plot in {"bars": page.distribution, "ages": page.ages, "curves": page.comparison.plot}.items():
        page.export(plot, tmp_path / f"{name}.png")
        page.export(plot, tmp_path / f"{name}.csv")
    settle(window)

    def table(name):
        return list(csv.DictReader((tmp_path / f"{name}.csv").read_text("utf-8-sig").splitlines()))

    assert QImage(str(tmp_path / "ages.png")).width() > 2 * page.ages.width()
    assert page.comparison.legend() == [("1: =cmd() is an old fact", "accent")]
    assert sum(int(row["memories"]) for row in table("bars")) == len(table("ages")) == 2
    assert {row["memory"] for row in table("curves")} == {"'=cmd() is an old fact"}


def test_a_young_store_opens_on_the_curves_of_its_most_trusted_facts(open_window, store):
    remember(store, "Use tabs", source="agent")
    remember(store, "Use pnpm")
    table = open_window("confidence").page.comparison.table
    assert [item.text(2) for item in table.selectedItems()] == ["Use pnpm", "Use tabs"]
