"""How the marks in a document's margin look, and what they are called."""

from typing import NamedTuple

from mnemoscope.review.kinds import KINDS
from mnemoscope_gui.pages.inbox.views import VIEWS
from mnemoscope_gui.widgets.standing import CHECK_ICONS


class Mark(NamedTuple):
    name: str
    icon: str
    tone: str


MARKS = {kind: Mark(KINDS[kind].label, view.icon, view.tone) for kind, view in VIEWS.items()} | {
    "stale": Mark("Disproved", *CHECK_ICONS["disproved"]),
    "disproved": Mark("Disproved", *CHECK_ICONS["disproved"]),
    "confirmed": Mark("Confirmed", *CHECK_ICONS["confirmed"]),
    "unchecked": Mark("Unchecked", "circle-small", "muted"),
    "lesson": Mark("Lesson", "alert", "warn"),
    "broken": Mark("Often broken", "gavel", "warn"),
    "drift": Mark("Drift", "approximately-equal", "warn"),
    "duplicate": Mark("Repeated", "equal", "accent"),
    "repeated": Mark("Repeated", "equal", "muted"),
    "changed": Mark("Not yet in the file", "pencil", "accent"),
}
