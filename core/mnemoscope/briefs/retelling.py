"""One run of a routine, told briefly enough for several to fit in a brief."""

import re
from collections.abc import Collection, Sequence
from itertools import groupby
from typing import NamedTuple

from mnemoscope.briefs import prompts
from mnemoscope.briefs.material import Piece, shortened, size
from mnemoscope.distill.history.errors import error_lines
from mnemoscope.distill.portability import portable
from mnemoscope.distill.skills.api import Routine, Run
from mnemoscope.sources import harness
from mnemoscope.store import Store, conversations
from mnemoscope.text import one_line
from mnemoscope.times import to_iso
from mnemoscope.values import Episode

_SAID, _COMMAND, _ERROR = 300, 450, 160
_MOST_CALLS = 300
_MOST_REMARKS = 6
_ALIKE = 40
"""Characters with which two commands must start alike for the second to be only counted."""
_HEREDOC = re.compile(r"(<<-?['\"]?(\w+)['\"]?\n[^\n]{0,100}).*?\n\2\b", re.DOTALL)
_LAYOUT = re.compile(r"^\s*#.*\n|\\\n\s*|^[ \t]+", re.MULTILINE)


class _Line(NamedTuple):
    memory_id: str
    text: str
    is_central: bool
    """What the person said, a step of the routine, or a command that failed."""


def retold(store: Store, scope: str, routine: Routine, run: Run, room: int) -> Piece:
    """Where a run is too long, the calls that lie furthest from a central one are left out."""
    lines = _lines(store, scope, routine, run)
    central = [place for place, line in enumerate(lines) if line.is_central] or [0]
    spread = len({each.conversation for each in routine.runs})
    shared = one_line(", ".join(step.key for step in routine.steps), 150)
    among = f"one of {len(routine.runs)} runs in {spread} conversations"
    remark = f"[{to_iso(run.at)[:10]}; {among}, with steps like {shared}]"

    def distance(place: int) -> int:
        """What follows a failure is its cure, so the calls after a central one count as nearer."""
        return min(place - each if each <= place else 2 * (each - place) for each in central)

    def told(shown: Collection[int]) -> Piece:
        texts = groupby(line.text if place in shown else "…" for place, line in enumerate(lines))
        ids = [lines[place].memory_id for place in sorted(shown)]
        return Piece("r", "\n".join([*(text for text, _ in texts), remark]), ids)

    shown: set[int] = set()
    for place in sorted(range(len(lines)), key=distance):
        if size([told({*shown, place})]) <= room:
            shown.add(place)
    return shortened(told(shown), room)


def _lines(store: Store, scope: str, routine: Routine, run: Run) -> list[_Line]:
    steps = {use.memory_id for use in run.uses if use.step.key in routine.footprint.keys}
    said = conversations.prompts_after(store, run.conversation, run.at, _MOST_REMARKS)
    remarks = [each for each in said if each.at <= run.end] + [each for each in said if each.at > run.end][:1]
    ids = [*run.memory_ids[:1], *run.memory_ids[1:][-_MOST_CALLS:], *(each.id for each in remarks)]
    episodes = [each for each in conversations.in_order(store, ids) if each.scope == scope]
    lines = []
    for _, alike in groupby(episodes, _start):
        first, *rest = alike
        line = _call(first, first.id in steps) if first.kind == "tool_call" else _saying(first, run)
        more = f"\n  (and {len(rest)} more like it)" if rest else ""
        lines.append(line._replace(text=portable(line.text, scope) + more))
    return lines


def _start(episode: Episode) -> str:
    """Equal for calls that did the same and went well."""
    details = episode.details
    if details.get("outcome") != "ok" or error_lines(details.get("outputs", "")):
        return episode.id
    if "command" not in details:
        return episode.text
    return re.sub(r"\d+", "0", " ".join(_tidied(details["command"]).split()))[:_ALIKE]


def _saying(episode: Episode, run: Run) -> _Line:
    words = one_line(harness.typed(episode.text), _SAID)
    if episode.id == run.request_id:
        return _Line(episode.id, f"Request: {words}", True)
    when = prompts.manner(episode) or ("said next" if episode.at > run.end else "said")
    return _Line(episode.id, f"The person {when}: {words}", True)


def _call(episode: Episode, is_step: bool) -> _Line:
    details = episode.details
    outcome, output = details.get("outcome", "ok"), details.get("outputs", "")
    text = f"$ {_tidied(details['command'])}" if "command" in details else episode.text
    errors: Sequence[str] = error_lines(output)[:2] if is_step or outcome != "ok" else []
    error = one_line(" ".join(errors) or output[-_ERROR:] * (outcome == "failed"), _ERROR)
    if outcome != "ok":
        text += f"\n  → {outcome}: {error}".removesuffix(": ")
    elif error:  # a pipe hides a failure
        text += f"\n  → printed: {error}"
    return _Line(episode.id, text, is_step or (outcome != "ok" and "command" in details))


def _tidied(command: str) -> str:
    """Without comments, indentation and the body of a long message."""
    command = _HEREDOC.sub(r"\1 …\n\2", _LAYOUT.sub("", command)).strip()
    return command if len(command) <= _COMMAND else f"{command[:_COMMAND]}…"
