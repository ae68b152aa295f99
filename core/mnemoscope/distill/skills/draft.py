"""Writing a course down as a SKILL.md, or into one that is there."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from mnemoscope.distill import hazards, portability
from mnemoscope.distill.history.instructions import keys_in
from mnemoscope.distill.history.steps import Step
from mnemoscope.distill.history.vocabulary import EVERYDAY
from mnemoscope.distill.lessons.finding import Lesson
from mnemoscope.distill.markup import code
from mnemoscope.distill.skills.course import Course
from mnemoscope.distill.skills.document import SkillDocument
from mnemoscope.distill.skills.naming import naming
from mnemoscope.distill.skills.runs import Use
from mnemoscope.distill.skills.templates import Blanks
from mnemoscope.masking import MASK, mask
from mnemoscope.store.scopes import short_name
from mnemoscope.text import digest, one_line
from mnemoscope.values import GLOBAL

_CITED = 10
_OF_ONE_SESSION = re.compile(r"/tmp/|/var/folders/|\.claude/|\.codex/|(?:^| )-(?: |$)")
_VARIABLE = re.compile(r"\$\{?(\w+)")
_NUMBERED = re.compile(r"(\d+)[.)] ")


class Line(NamedTuple):
    """A step or a pitfall."""

    text: str
    key: str
    """The step that it takes or warns of."""
    substance: str
    """A digest of what it teaches. Only a new one is worth an update."""
    memory_ids: list[str]
    """The calls that it came from."""
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Draft:
    course: Course
    steps: list[Line]
    pitfalls: list[Line]
    varying: frozenset[str]
    """The words that some of its runs had in their commands, and others had not."""

    @property
    def lines(self) -> list[Line]:
        return self.steps + self.pitfalls

    def document(self, scope: str, taken: Collection[str]) -> tuple[str, SkillDocument] | None:
        """Its title and its text, unless nothing says what it is for."""
        if not (named := naming(self.course, self.varying, taken)):
            return None
        lines = [f"# {named.title}", "", "Take the steps in order, and stop if one fails.", ""]
        lines += [text for number, line in enumerate(self.steps, 1) for text in _item(f"{number}.", line)]
        if self.pitfalls:
            lines += ["", "## Pitfalls", "", *(f"- {line.text}" for line in self.pitfalls)]
        project = "" if scope == GLOBAL else f" in {short_name(scope)}"
        description = mask(f"{named.title}: the steps that work{project}. Use when {named.when}.")
        return named.title, SkillDocument(named.name, description, "\n".join(lines) + "\n")

    def added_to(self, text: str, settled: Collection[str]) -> str:
        """Another's skill with the commands that it lacks, but for those whose substance is `settled`."""
        lines, known = text.rstrip("\n").split("\n"), set(keys_in(text))
        strays = []
        for place, (line, step) in enumerate(zip(self.steps, self.course.steps, strict=True)):
            is_worth_telling = (step.form, step.role) == ("shell", "work") and step.activity not in EVERYDAY
            if line.key in known or line.substance in settled or not is_worth_telling:
                continue
            if not _insert(lines, line, [each.key for each in self.steps[:place]]):
                strays += _item("-", line)
            known.add(line.key)
        if strays:
            lines += ["", "## Also part of the routine", "", *strays]
        return "\n".join(lines) + "\n"


def write_draft(course: Course, lessons: Sequence[Lesson], scope: str) -> Draft | None:
    """Nothing, if a command leans on something that only its conversation had."""
    blanks = Blanks()
    steps = [_step(uses, blanks, scope) for uses in course.uses]
    commands = " ".join(line.text.replace("`", " ") for line in steps)
    exported = {step.key.removeprefix("export ") for step in course.steps}
    if _OF_ONE_SESSION.search(commands) or not exported.issuperset(_VARIABLE.findall(commands)):
        return None
    keys = course.footprint.keys
    pitfalls = [
        Line(
            _safe(each.text, scope),
            each.step_key,
            digest(*each.cure),
            [f.call.id for f in each.cured[-_CITED:]],
        )
        for each in lessons
        if each.step_key in keys
    ]
    said = [{word for use in uses for word in use.step.words} for uses in zip(*course.uses, strict=True)]
    return Draft(course, steps, pitfalls, frozenset(set.union(*said) - set.intersection(*said)))


def _step(uses: Sequence[Use], blanks: Blanks, scope: str) -> Line:
    step, explained = uses[0].step, len(blanks.examples)
    command = _safe(blanks.command([use.step for use in uses]), scope)
    if (folder := portability.portable(uses[0].folder, scope)) not in ("", ".", "./"):
        place = folder.replace(" ", "\\ ")
        command = f"(cd {place} && {command})"
    notes = list(_cautions(step, command, 2 * sum(use.was_asked for use in uses) > len(uses)))
    for name, value in list(blanks.examples.items())[explained:]:
        if "@" not in value and f"<{name}>" in command:
            notes.append(_safe(f"`<{name}>`: for example {code(one_line(value, 100))}", scope))
    cited = [use.memory_id for use in uses[:_CITED]]
    return Line(_worded(step, command), step.key, digest(step.key), cited, notes)


def _worded(step: Step, command: str) -> str:
    if step.role == "edit":
        return f"Update {code(command)}." if command else "Make the change in the files."
    if step.form == "tool":
        tool, _, arguments = command.partition(" ")
        return f"Call the {code(tool)} tool" + (f" with {code(arguments)}." if arguments else ".")
    return code(command)


def _cautions(step: Step, command: str, was_asked: bool) -> Iterator[str]:
    if effect := step.role != "edit" and hazards.destruction(command):
        yield f"**Destructive:** this {effect}. Check what it will touch, and ask the user first."
    elif was_asked:
        yield "Ask the user before this step."
    if MASK in command:
        yield f"`{MASK}` stands for a credential. Take it from the environment, and never write it here."


def _item(marker: str, line: Line) -> list[str]:
    return [f"{marker} {line.text}", *(f"{' ' * len(marker)} - {note}" for note in line.notes)]


def _insert(lines: list[str], line: Line, earlier: Sequence[str]) -> bool:
    """Put it in the numbered list, after the entry that has the nearest earlier step."""
    entries = [place for place, text in enumerate(lines) if _NUMBERED.match(text)]
    ends = {start: _end_of_entry(lines, start) for start in entries}
    for key in reversed(earlier):
        for start, end in ends.items():
            if key in keys_in("\n".join(lines[start:end])):
                number = int(lines[start].partition(" ")[0][:-1]) + 1
                for later, expected in zip(entries[entries.index(start) + 1 :], count(number), strict=False):
                    if not re.match(rf"{expected}\D", lines[later]):
                        break
                    lines[later] = f"{expected + 1}{lines[later].removeprefix(str(expected))}"
                lines[end:end] = _item(f"{number}.", line)
                return True
    return False


def _end_of_entry(lines: Sequence[str], start: int) -> int:
    end = next((n for n in range(start + 1, len(lines)) if lines[n][:1].strip()), len(lines))
    while not lines[end - 1].strip():
        end -= 1
    return end


def _safe(text: str, scope: str) -> str:
    return mask(portability.portable("".join(filter(str.isprintable, text)), scope))
