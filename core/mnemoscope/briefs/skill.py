"""The task `skill`: a whole SKILL.md from the runs of one routine."""

from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile

from mnemoscope import git
from mnemoscope.briefs import knowledge
from mnemoscope.briefs.material import Piece, fitting
from mnemoscope.briefs.retelling import retold
from mnemoscope.briefs.rules import proposed_rules, shown
from mnemoscope.briefs.suggestions import Suggestion
from mnemoscope.briefs.task import Task
from mnemoscope.checks.checkout import Checkout
from mnemoscope.checks.runners import task_run_by
from mnemoscope.checks.values import Key
from mnemoscope.curation.screening import reason_to_hold
from mnemoscope.distill.history.instructions import keys_in
from mnemoscope.distill.skills import api
from mnemoscope.distill.skills.lineage import file_of_imported
from mnemoscope.errors import InvalidInputError
from mnemoscope.review import queue
from mnemoscope.review.items import Item
from mnemoscope.store import memories, scopes
from mnemoscope.text import digest, one_line
from mnemoscope.values import Statement

_MOST_ROUTINES = 6
_MOST_RUNS = 5
_RECENT = 20
_FOR_RUNS = 17_000
_WHOLE_SKILLS = 6000
_OTHER_SKILLS = 2000
_KNOWLEDGE = 3000


class SkillTask(Task):
    name = "skill"
    kinds = ("skill",)

    def waiting(self) -> list[list[Piece]]:
        fresh = self.unanswered(Piece("r", "", key=key) for key in self._routines)
        return [self._runs(each.key) for each in fresh]

    def _runs(self, key: str) -> list[Piece]:
        """Recent runs that are mostly the routine, each from another conversation, and the most troubled."""
        routine = self._routines[key]
        recent, keys = routine.runs[-_RECENT:], routine.footprint.keys
        by_focus = sorted(recent, key=lambda run: len(run.keys & keys) ** 2 / len(run.memory_ids))
        apart = {run.conversation: run for run in by_focus}.values()
        troubled = max(
            recent, key=lambda run: sum(u.outcome != "ok" and u.step.key in keys for u in run.uses)
        )
        ranked = [troubled, *(run for run in by_focus[::-1] if run in apart), *by_focus[::-1]]
        runs = sorted(list(dict.fromkeys(ranked))[:_MOST_RUNS], key=lambda run: run.at)
        room = _FOR_RUNS // len(runs)
        return [retold(self.store, self.scope, routine, run, room)._replace(key=key) for run in runs]

    @cached_property
    def _routines(self) -> dict[str, api.Routine]:
        """By a key that stays while a routine's lesser steps come and go."""
        found = [each for each in api.routines(self.store, self.scope) if each.own_keys][:_MOST_ROUTINES]
        return {
            digest(self.name, self.scope, *sorted(each.footprint.goals or each.footprint.keys)): each
            for each in found
        }

    def background(self, asked: Sequence[Piece], room: int) -> list[Piece]:
        skills = [
            Piece("s", each.text, [each.id])
            for each in memories.listed(self.store, kind="skill", scope=self.scope)
        ]
        waiting = [
            Piece("s", f"{item.preview.strip()}\n[All of it is shown. It waits in the Inbox.]")
            for item in self._waiting()
            if "author" in item.payload
        ]
        routine = self._routines[asked[0].key]
        keys = routine.own_keys
        skills.sort(key=lambda skill: -len(keys.intersection(keys_in(skill.text))))
        # Only those that it may have to update are shown whole, and none is shown in part.
        nearest = [each for each in skills[:1] if keys.intersection(keys_in(each.text))]
        whole = fitting([*waiting, *nearest], min(_WHOLE_SKILLS, room))
        others = fitting(
            (self._described(each) for each in (*waiting, *skills) if each not in whole), _OTHER_SKILLS
        )
        known = knowledge.naming(knowledge.facts_of(self.store, self.scope), keys, routine.footprint.keys)
        known += [
            Piece("k", shown(item)) for item in proposed_rules(self.store, self.scope) if not item.choice
        ]
        return fitting([*whole, *others, *fitting(known, _KNOWLEDGE)], room)

    def _described(self, skill: Piece) -> Piece:
        front = skill.text.partition("\n---")[0].replace("---\n", "")
        files = [file_of_imported(self.store, each) for each in memories.by_ids(self.store, skill.memory_ids)]
        where = "".join(f" All of it is in {file}." for file in files if file)
        where += " It waits in the Inbox." * (not skill.memory_ids)
        return skill._replace(text=f"{one_line(front, 300)}\n[Its steps are not shown.{where}]")

    def take(self, suggestion: Suggestion) -> str:
        if not (runs := suggestion.cited("r")):
            raise InvalidInputError("Cite at least one of the runs.")
        text = f"{suggestion.text}\n"
        if same := next((item for item in self._waiting() if item.preview == text), None):
            raise InvalidInputError(f"This already waits in the Inbox, as {same.id[:8]}.")
        unproven = [
            each for each in api.unproven_commands(self.store, self.scope, text) if not self._is_written(each)
        ]
        notes = [suggestion.credit["note"], reason_to_hold(text, Statement(text, source="agent"))]
        if unproven:
            listed = ", ".join(f"`{one_line(each)}`" for each in unproven)
            notes.append(f"Never seen to work, and in none of the project's files: {listed}.")
        payload = suggestion.credit | {"note": " ".join(filter(None, notes)), "unproven": unproven}
        routine = self._routines.get(runs[0][0].key)
        return api.propose_skill(self.store, self.scope, text, suggestion.memory_ids, routine, payload)

    def _is_written(self, command: str) -> bool:
        """Whether the project has it as a task, or names it as far as its first placeholder."""
        start = " ".join(takewhile(lambda word: "<" not in word, command.split())) or command
        if any(start in fact.text and fact.places for fact in knowledge.facts_of(self.store, self.scope)):
            return True
        if (task := task_run_by(command.split())) and ("task", task.name) in self._declared:
            return True
        folder = scopes.folder_of(self.scope)
        return bool(folder and git.ask(folder, "grep", "-I", "-l", "-F", "-e", start))

    @cached_property
    def _declared(self) -> set[Key]:
        folder = scopes.folder_of(self.scope)
        return Checkout(folder).main.declared if folder else set()

    def _waiting(self) -> list[Item]:
        return queue.select(self.store, "kind = 'skill' AND state = 'pending' AND scope = ?", (self.scope,))
