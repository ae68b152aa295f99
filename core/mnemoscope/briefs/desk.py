"""Handing out briefs, and taking their answers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from mnemoscope.briefs import ledger, suggestions
from mnemoscope.briefs.check import CheckTask
from mnemoscope.briefs.insight import InsightTask
from mnemoscope.briefs.material import Brief
from mnemoscope.briefs.rules import RulesTask
from mnemoscope.briefs.skill import SkillTask
from mnemoscope.briefs.suggestions import Suggestion
from mnemoscope.briefs.task import Task
from mnemoscope.errors import InvalidInputError
from mnemoscope.masking import mask
from mnemoscope.store import Store
from mnemoscope.text import one_line, storable

TASKS: dict[str, type[Task]] = {task.name: task for task in (RulesTask, SkillTask, CheckTask, InsightTask)}
"""In the order in which their briefs are handed out."""


@dataclass(frozen=True)
class NextBrief:
    brief: Brief | None
    remaining: int
    """The briefs that wait for an answer, this one among them."""

    def to_json(self) -> dict[str, Any]:
        return {"brief": self.brief.to_json() if self.brief else None, "remaining": self.remaining}


class Refusal(NamedTuple):
    place: int
    """The proposal's, counted from 0."""
    reason: str


@dataclass(frozen=True)
class BriefResult:
    proposed: list[str]
    """The ids of the new review items."""
    updated: list[str]
    """Those that take the place of one that waited: a skill, a rule, or a stale claim that gained a fact."""
    refused: list[Refusal]

    def to_json(self) -> dict[str, Any]:
        refused = [{"index": each.place, "reason": each.reason} for each in self.refused]
        return {"proposed": self.proposed, "updated": self.updated, "refused": refused}


def next_brief(store: Store, scopes: Sequence[str], task: str | None = None) -> NextBrief:
    """The first brief of these scopes. It stays the first until it is answered."""
    if task is not None and task not in TASKS:
        raise InvalidInputError(f"The task must be one of {', '.join(TASKS)}, not {task!r}.")
    jobs = [TASKS[name](store, scope) for scope in scopes for name in TASKS if task in (None, name)]
    waiting = [(job, asked) for job in jobs for asked in job.waiting()]
    if not waiting:
        return NextBrief(None, 0)
    job, asked = waiting[0]
    ledger.hand_out(store, brief := job.brief(asked))
    return NextBrief(brief, len(waiting))


def waiting(store: Store, scope: str, tasks: Collection[str] = tuple(TASKS)) -> dict[str, int]:
    """How many briefs each task has for a project."""
    return {name: len(TASKS[name](store, scope).waiting()) for name in tasks}


def answer_brief(
    store: Store, brief_id: str, answer: object, author: str, within: Collection[str] | None = None
) -> BriefResult:
    """Verify each proposal, and queue what passes. A brief may be answered again, to mend what did not."""
    scope, name, material = ledger.handed_out(store, brief_id)
    if within is not None and scope not in within:
        raise InvalidInputError("This brief is about another project.")
    task, by_id = TASKS[name](store, scope), {piece.id: piece for piece in material}
    author = one_line(mask(storable(author)), 60)
    verified: dict[int, Suggestion] = {}
    result = BriefResult([], [], [])
    for place, given in enumerate(suggestions.proposals_in(answer)):
        try:
            verified[place] = suggestions.read(store, scope, by_id, task.kinds, given, author)
        except InvalidInputError as error:
            result.refused.append(Refusal(place, mask(str(error))))
    task.expect(list(verified.values()))
    for place, suggestion in verified.items():
        before = _pending(store, scope)
        try:
            item_id = task.take(suggestion)
        except InvalidInputError as error:
            result.refused.append(Refusal(place, mask(str(error))))
        else:
            if item_id not in (*result.proposed, *result.updated):
                is_new = _pending(store, scope) > before
                (result.proposed if is_new else result.updated).append(item_id)
    ledger.mark_answered(store, material)
    result.refused.sort()
    return result


def _pending(store: Store, scope: str) -> set[str]:
    return set(store.column("SELECT id FROM review_items WHERE state = 'pending' AND scope = ?", (scope,)))
