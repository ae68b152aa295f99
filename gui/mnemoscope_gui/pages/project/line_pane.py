"""One line's findings, evidence and choices."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from mnemoscope.confidence.explanation import Explanation
from mnemoscope.confidence.history import Event
from mnemoscope.project_view.files import name_of
from mnemoscope.project_view.findings import Finding
from mnemoscope.project_view.lagging import Lag
from mnemoscope.project_view.margin import Line, how_kept
from mnemoscope.project_view.story import story_of
from mnemoscope.text import counted, one_line
from mnemoscope.values import Place
from mnemoscope.word_diff import word_changes
from mnemoscope_gui import theme
from mnemoscope_gui.context import Context
from mnemoscope_gui.pages.inbox.views.memory_card import explanations
from mnemoscope_gui.pages.project.deciding import quick_choices
from mnemoscope_gui.pages.project.marks import MARKS
from mnemoscope_gui.theme import XS, L, S
from mnemoscope_gui.widgets.controls import Slot, button, tool_button
from mnemoscope_gui.widgets.diff import WordDiffView
from mnemoscope_gui.widgets.layout import STRETCH, Part, card, column, refill, row, rule, scrolling
from mnemoscope_gui.widgets.prose import Prose
from mnemoscope_gui.widgets.standing import CHECK_ICONS
from mnemoscope_gui.widgets.text import ElidedLabel, label, local_time

_MOST_FACTS, _MOST_PLACES = 3, 4
_TOLD_WHOLE = ("broken", "insight", "fact")
_EVENT_MARKS = {
    "observed": ("file-document-outline", "muted"),
    "edited": ("pencil", "accent"),
    **CHECK_ICONS,
    "worked": ("console-line", "good"),
    "missing": ("console-line", "bad"),
    "up": ("thumb-up-outline", "good"),
    "down": ("thumb-down-outline", "bad"),
}


class LinePane(QWidget):
    chosen = Signal(object, object)
    """A finding and one of its choices."""
    opened = Signal(object)
    place_wanted = Signal(object)
    diff_wanted = Signal(str)
    """The id of a diff that was declined."""

    def __init__(self, context: Context, on_line: Sequence[QAction]) -> None:
        super().__init__()
        self._context = context
        self._scope, self._file = "", ""
        self._at = ("", 0)
        self._findings, self._evidence = column(gap=L), column(gap=S)
        links = [tool_button(each) for each in on_line]
        for link in links:
            link.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        body = column(self._findings, self._evidence, STRETCH, gap=L, margins=L)
        self._area = scrolling(body)
        self.setLayout(column((self._area, 1), rule(), row(*links, STRETCH, gap=0, margins=(S, XS)), gap=0))
        self.setMinimumWidth(290)

    def show_line(self, line: Line | None, findings: Sequence[Finding], scope: str, file: str) -> None:
        """The keys answer the first of `findings`."""
        self._scope, self._file = scope, file
        if (at := (file, line.row.line if line else 0)) != self._at:
            self._at = at
            self._area.verticalScrollBar().setValue(0)
        refill(self._findings, *(self._finding(each, line, each is findings[0]) for each in findings if line))
        refill(self._evidence)
        self._context.reads.drop(self)
        if line and line.facts:
            ids = [fact.id for fact in line.facts[:_MOST_FACTS]]
            self._context.reads.ask(
                partial(explanations, ids=ids), partial(self._show_evidence, line), key=self
            )
        elif not findings:
            refill(self._evidence, *_legend())

    def _finding(self, finding: Finding, line: Line, has_keys: bool) -> Part:
        mark, item = MARKS[finding.sort], finding.item
        own = {fact.id for fact in line.facts}
        mending = next((each for each in finding.mendings if each.memory_id in own), None)
        parts: list[Part] = [row(label(mark.name, "chip", mark.tone), STRETCH)]
        if finding.sort == "lesson":
            parts += [
                Prose(item.title, "strong"),
                Prose(item.preview),
                label(finding.reason, "caption", wrap=True),
            ]
        else:
            parts.append(
                Prose(one_line(item.preview if finding.sort in _TOLD_WHOLE else finding.reason, 600))
            )
            if finding.sort == "fact":
                parts.append(label(one_line(finding.reason, 300), "caption", wrap=True))
        if author := item.payload.get("author"):
            parts.append(label(f"{author} proposed this", "caption", wrap=True))
        if mending and mending.after:
            parts.append(_compared("It could say", "good", mending.after, mending.before))
        elif mending and any(each.corrected_lines for each in finding.mendings):
            deed = (
                "removes this line" if mending.corrected_lines else "leaves this line, which you can reword"
            )
            parts.append(label(f"Correcting {deed}.", "muted", wrap=True))
        if rival := line.rival_in(finding):
            files = [name_of(each.file, self._scope) for each in rival.places if each.file != self._file]
            where = files[0].rpartition("/")[2] if files else "The other"
            parts.append(_compared(f"{where} says", "warn", rival.statement, line.facts[0].statement))
        others = [each for each in finding.places if not self._is_on(line, each)]
        choices = [
            _keyed(each.verb, each.key * has_keys, partial(self.chosen.emit, finding, each), each.primary)
            for each in quick_choices(finding)
        ]
        more = _keyed(
            "Details…" if choices else "Decide…",
            "↵" * has_keys,
            partial(self.opened.emit, finding),
            not choices,
        )
        buttons = [*choices, more]
        paired = row(*buttons[-2:]) if len(buttons) > 2 else column(*buttons, gap=S)
        return column(*parts, *self._places(others), XS, *buttons[:-2], paired, gap=S)

    def _is_on(self, line: Line, place: Place) -> bool:
        return place.file == self._file and line.row.line <= place.line <= line.row.last_line

    def _places(self, places: Sequence[Place]) -> list[Part]:
        by_file: dict[str, list[Place]] = {}
        for place in places:
            by_file.setdefault(place.file, []).append(place)
        links: list[Part] = []
        for file, its in list(by_file.items())[:_MOST_PLACES]:
            where = f"line {its[0].line}" if len(its) == 1 else counted(len(its), "line")
            name = "this file" if file == self._file else name_of(file, self._scope).rpartition("/")[2]
            link = button(
                f"Also {where} of {one_line(name, 24)}", partial(self.place_wanted.emit, its[0]), "link"
            )
            link.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            links.append(row(link, STRETCH))
        return [column(*links, gap=0)] if links else []

    def _show_evidence(self, line: Line, found: Sequence[Explanation]) -> None:
        parts: list[Part] = [rule(), XS] if line.findings else []
        for each in found:
            record = each.record
            if lag := line.lags.get(record.id):
                parts += self._lagging(lag._replace(disproof="") if line.mark == "stale" else lag)
            mark = MARKS[record.check]
            title = "THE MEMORY" if lag else "EVIDENCE" * bool(line.findings)
            heading = label(title, "section") if title else label(mark.name, "chip", mark.tone)
            parts.append(
                row(
                    heading,
                    STRETCH,
                    label("confidence", "caption"),
                    label(f"{record.confidence:.2f}", "strong"),
                )
            )
            if lag:
                now = (
                    f"It now says: {record.statement}"
                    if record.status == "active"
                    else f"It is {record.status}."
                )
                parts.append(Prose(one_line(now, 500)))
            elif len(found) > 1:
                parts.append(ElidedLabel(record.statement, "muted"))
            parts += _story(each.history)
            if record.check == "unchecked" and not (line.mark or self._context.caretaker.is_looking):
                parts.append(label("The repository neither confirms nor disproves it.", "caption", wrap=True))
            if not line.findings:
                parts += self._places([each for each in record.places if each.file != self._file])
            parts.append(S)
        for count in line.rules:
            tone = "warn" if count.broken else "good" if count.kept else "muted"
            parts.append(_event("gavel", tone, count.rule, "; ".join(how_kept(count))))
        refill(self._evidence, *parts)

    def _lagging(self, lag: Lag) -> list[Part]:
        """What holds of the file's own words."""
        mark = MARKS["disproved" if lag.declined and lag.disproof else "changed"]
        parts: list[Part] = [row(label(mark.name, "chip", mark.tone), STRETCH)]
        if lag.declined:
            again = _keyed("Offer the diff again", "", partial(self.diff_wanted.emit, lag.declined), False)
            told = label("You declined its diff, so agents still read these words.", "muted", wrap=True)
            parts += [*[Prose(lag.disproof)] * bool(lag.disproof), told, again]
        return [*parts, XS]


def _story(history: Sequence[Event]) -> list[Part]:
    parts: list[Part] = []
    for run in story_of(each for each in history if each.kind in _EVENT_MARKS):
        days = dict.fromkeys(local_time(each.at, clock=False) for each in (run[0], run[-1]))
        times = f"{len(run):,} times, " * (len(run) > 1)
        parts.append(_event(*_EVENT_MARKS[run[0].kind], run[0].summary, times + " to ".join(days)))
    return parts


def _event(icon: str, tone: str, text: str, when: str) -> Part:
    words = column(Prose(one_line(text, 300)), *[label(when, "caption", wrap=True)] * bool(when), gap=0)
    return row(column(_picture(icon, tone), STRETCH), (words, 1))


def _picture(icon: str, tone: str) -> QLabel:
    made = label()
    made.setPixmap(theme.icon(icon, tone).pixmap(16, 16))
    return made


def _legend() -> list[Part]:
    meanings = {
        "confirmed": "The repository has what it names",
        "disproved": "It names something that is gone",
        "lesson": "It makes agents fail",
        "broken": "Agents often break it",
        "repeated": "Another file says it too",
        "drift": "A copy of this file says otherwise",
        "changed": "You changed it, and the file has not followed yet",
    }
    entries = (_event(MARKS[name].icon, MARKS[name].tone, words, "") for name, words in meanings.items())
    hint = label("Choose a line to see its evidence. N goes to the next finding.", "muted", wrap=True)
    return [hint, S, label("IN THE MARGIN", "section"), *entries]


def _compared(title: str, tone: str, text: str, against: str) -> Part:
    words = WordDiffView(title, tone, most_lines=8)
    words.show_runs(word_changes(text.replace("`", ""), against.replace("`", "")))
    return card(ElidedLabel(title, "section"), words, gap=XS)


def _keyed(verb: str, key: str, slot: Slot, primary: bool) -> QPushButton:
    made = button(f"{verb}  ({key})" if key else verb, slot, "primary" * (primary and bool(key)))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return made
