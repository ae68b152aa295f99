import random

import pyqtgraph
import pytest

from mnemoscope.distill.insights import upkeep
from mnemoscope.progress import no_progress
from mnemoscope.review import queue
from mnemoscope.store import memories
from mnemoscope.times import to_seconds
from mnemoscope_gui.pages.inbox.views.insight import InsightView, Timeline
from mnemoscope_gui.widgets.controls import Table
from tests.core.distill.insights.diaries import diary, on_day, pastimes
from tests.gui.driving import press, shown_text, type_text
from tests.support import START, take_in


@pytest.fixture
def item(store, clock):
    clock.now = START
    take_in(store, diary(daily=False))
    upkeep.run(store, no_progress)
    [found] = queue.pending(store, "insight")
    return found


def test_the_evidence_is_on_a_timeline_and_leads_to_its_memories(open_window, store, item):
    window = open_window("inbox")
    view = window.findChild(InsightView)
    assert item.preview in shown_text(view)
    marks = [each for each in view.findChild(Timeline).items() if isinstance(each, pyqtgraph.ScatterPlotItem)]
    assert sum(len(each.data) for each in marks) == sum(
        len(side["sightings"]) for side in item.payload["sides"]
    )
    table = view.findChild(Table)
    table.setFocus()
    press(window, "Down")
    seen = next(each for each in table.current_value() if each)
    press(window, "Return")
    assert not view.isVisible()
    assert memories.get(store, seen.memory).text in shown_text(window.page)


def test_it_is_approved_in_other_words_and_undone(open_window, store, item):
    window = open_window("inbox")
    press(window, "E", "Ctrl+A")
    type_text(window, "Bad nights mean takeaway")
    press(window, "Ctrl+Return")
    assert [each.text for each in memories.listed(store, kind="insight")] == ["Bad nights mean takeaway"]
    press(window, "Ctrl+Z")
    assert (list(memories.listed(store, kind="insight")), queue.pending(store)) == ([], [item])


def test_a_link_whose_delay_varies_is_marked_on_the_days_that_were_seen(open_window, store, clock):
    clock.now = START
    days = sorted(random.Random(1).sample(range(88), 18))
    entries = [on_day(day, "Deployed the shop", "deploys") for day in days]
    entries += [on_day(day + 1 + turn % 2, "Tickets piled up", "support") for turn, day in enumerate(days)]
    take_in(store, entries + pastimes(random.Random(1)))
    upkeep.run(store, no_progress)
    [item] = queue.pending(store, "insight")
    drawn = open_window("inbox").findChild(Timeline).items()
    marks = [each for each in drawn if isinstance(each, pyqtgraph.ScatterPlotItem)]
    marked = {spot["x"] for each in marks for spot in each.data if spot["y"] == 0}
    assert marked == {to_seconds(seen["day"]) for seen in item.payload["sides"][1]["sightings"]}
