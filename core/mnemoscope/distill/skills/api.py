"""For a model that writes skills: a project's routines, and the way into the queue for what it wrote."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mnemoscope.curation.proposals import Proposal, propose
from mnemoscope.distill.history import conversations, events
from mnemoscope.distill.history.instructions import command_lines, heading_of
from mnemoscope.distill.history.steps import parts_of, shell_steps
from mnemoscope.distill.skills import document
from mnemoscope.distill.skills.footprint import Footprint
from mnemoscope.distill.skills.routines import Routine, by_request, by_step, distinct
from mnemoscope.distill.skills.runs import Run, runs_in
from mnemoscope.distill.skills.shelf import Shelf
from mnemoscope.errors import InvalidInputError
from mnemoscope.store import Store
from mnemoscope.text import digest, normalised

__all__ = ["Routine", "Run", "propose_skill", "routines", "unproven_commands"]

_MOST_REQUESTS = 500


def routines(store: Store, scope: str) -> list[Routine]:
    """The best attested first, those that need judgement too, and none that the person has turned down."""
    from mnemoscope.recall.vectors import vectors_of

    history, settings = _history(store, scope), store.settings.distill
    runs, shelf = runs_in(history), Shelf(store, history)
    asked = [run for run in runs if run.request and run.done][-_MOST_REQUESTS:]
    vectors = dict(zip(*vectors_of(store, [run.request_number for run in asked]), strict=True))
    found = distinct([*by_step(runs, settings), *by_request(asked, settings, vectors)])
    return [each for each in found if not shelf.is_turned_down(shelf.lineage_of(each.footprint, ()), ())]


def propose_skill(
    store: Store,
    scope: str,
    text: str,
    memory_ids: Sequence[str],
    routine: Routine | None = None,
    payload: Mapping[str, Any] | None = None,
) -> str:
    """Queue a SKILL.md, as an update if one has its name or was approved for its routine.

    Gives the item's id. Raises InvalidInputError with a reason that its writer can act on.
    """
    skill = document.parse(text)
    steps = [step for line in command_lines(text) for step in shell_steps(line)]
    footprint = routine.footprint if routine else Footprint.of(steps)
    shelf = Shelf(store, _history(store, scope, episodes=False))
    lineage = shelf.lineage_of(footprint, (), skill.name)
    base, about = shelf.base_of(lineage, footprint, skill.name), dict(payload or {})
    if base and base.is_imported and base.name != skill.name:
        # It may share no more than commands with the person's own, which an update would overwrite.
        about["note"] = f"{about.get('note', '')} It may overlap your skill {base.name}.".strip()
        base = None
    identity = lineage.id if lineage else digest(scope, skill.name)
    about |= {
        "routine": identity,
        "footprint": footprint.to_json(),
        "name": skill.name,
        "purpose": "new",
    }
    cited = set(memory_ids)
    runs = [
        [each for each in run.memory_ids if each in cited]
        for run in reversed(routine.runs if routine else [])
    ]
    about["evidence"] = [ids for ids in runs if ids] or [list(memory_ids)]
    title = skill.name.replace("-", " ").capitalize()
    proposal = Proposal("skill", identity, title, text, memory_ids, scope, about)
    if base:
        text = re.sub(r"(?m)^name:.*$", lambda _: f"name: {base.name}", text, count=1)
        earlier = [base.text, *(item.preview for item in (lineage.decided if lineage else ()))]
        if not base.can_update:
            raise InvalidInputError(
                f"The skill {base.name} covers this. It cannot be updated, since it was put away, is not this"
                " project's own, or lies in no folder of its name on this device."
            )
        if normalised(text) in map(normalised, earlier):
            raise InvalidInputError(f"The person has seen this text of {base.name} already.")
        proposal = base.update(replace(proposal, preview=text), lineage)
    elif shelf.is_turned_down(lineage, ()):
        raise InvalidInputError("The person has rejected a skill for this routine.")
    propose(store, proposal)
    return proposal.id


def unproven_commands(store: Store, scope: str, text: str) -> list[str]:
    """The commands that a text shows and that never worked in the project, whatever their arguments."""
    acts = (act for each in _history(store, scope).conversations for _, act in each.acts())
    worked = {heading_of(act.words, act.step.key) for act in acts if act.outcome == "ok" and act.step}
    parts = (part for line in command_lines(text) for part in parts_of(line))
    unproven = (each for each in parts if each.step and heading_of(each.words, each.step.key) not in worked)
    return list(dict.fromkeys(" ".join(each.words) for each in unproven))


def _history(store: Store, scope: str, *, episodes: bool = True) -> conversations.History:
    events.scan(store)
    return conversations.window(store, scope)[0] if episodes else conversations.without_episodes(store, scope)
