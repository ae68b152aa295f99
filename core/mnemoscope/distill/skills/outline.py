"""A draft's numbered steps: their order, their titles and the commands under each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mnemoscope.distill.skills.markup import code
from mnemoscope.distill.skills.routines import USUAL, Routine
from mnemoscope.distill.skills.runs import Run
from mnemoscope.distill.skills.steps import Step
from mnemoscope.distill.skills.templates import Template
from mnemoscope.distill.skills.vocabulary import ACTIVITIES, CHECKS, MIGRATION_TITLES, STEP_TITLES

_MOSTLY = 0.75
_PLAIN_SWITCH = re.compile(r"git (?:switch|checkout) ([\w./][\w./-]*)")


class Entry(NamedTuple):
    step: Step
    title: str
    shown: list[Template]
    variants: Sequence[Template] = ()


def outline(routine: Routine, forms: Mapping[str, list[Template]], given: Mapping[str, str]) -> list[Entry]:
    """`given` are titles, by key, that go before those which the commands suggest."""
    steps = [step for step in routine.steps if forms[step.key]]
    entries: list[Entry] = []
    deferred: dict[str, list[Entry]] = defaultdict(list)
    for place, step in enumerate(steps):
        main, *rest = forms[step.key]
        # A form that came beside the main one in most runs is part of the step; any other is a variant.
        beside = [
            each for each in rest if len({*each.runs} & {*main.runs}) >= max(_MOSTLY * len(main.runs), 2)
        ]
        shown = sorted([main, *beside], key=lambda each: each.place)
        for after, form in list(_returns(step, shown, steps[place + 1 :])):
            again = " again" * (form is shown[0])
            deferred[after.key].append(Entry(step, _title(step, form) + again, [form]))
            shown = [each for each in shown if again or each is not form]
        optional = routine.share(step.key) < USUAL and step.activity not in CHECKS
        title = given.get(step.key) or _title(step, shown[0]) + ", if needed" * optional
        entries += [
            Entry(step, title, shown, [each for each in rest if each not in beside]),
            *deferred[step.key],
        ]
    return list(_told_apart(entries))


def _returns(step: Step, shown: Sequence[Template], later: Sequence[Step]) -> Iterator[tuple[Step, Template]]:
    """The forms that are run after a later step, as when going back to a branch, each with that step."""
    if step.role != "work" or step.form != "shell" or step.activity in CHECKS:
        return
    for form in shown:
        for other in reversed(later):
            follows = (
                _comes_after(run, taken, other, again=form is shown[0]) for run, taken in form.taken.items()
            )
            if sum(follows) >= _MOSTLY * len(form.runs):
                yield other, form
                break


def _comes_after(run: Run, step: Step, other: Step, *, again: bool) -> bool:
    """With `again`, it must have come before the other too."""
    steps = [use.step for use in run.done]
    middle = next((place for place, each in enumerate(steps) if each.key == other.key), len(steps))
    return step in steps[middle:] and (not again or step in steps[:middle])


def _told_apart(entries: Sequence[Entry]) -> Iterator[Entry]:
    """Two steps that both lint are named by their commands."""
    uses = Counter(title for title, _ in {(each.title, each.step.key) for each in entries})
    for entry in entries:
        is_unclear = uses[entry.title] > 1 and entry.step.activity and entry.step.form == "shell"
        yield entry._replace(title=f"{entry.title} with {code(entry.shown[0].gist)}") if is_unclear else entry


def _title(step: Step, main: Template) -> str:
    if step.role == "edit":
        return f"Update {code(main.text)}" if main.text else "Make the change in the files"
    if step.form == "prose":
        return main.text.rstrip(".")
    if step.form == "tool":
        tool, _, arguments = main.text.partition(" ")
        return f"Call the {code(tool)} tool" + (f" with {code(arguments)}" if arguments else "")
    if branch := _PLAIN_SWITCH.fullmatch(main.text):
        return f"Switch to {code(branch[1])}"
    words = set(re.split(r"[ :]", main.text))
    if step.activity == "migrate" or "migration" in words:
        for title, verbs in MIGRATION_TITLES.items():
            if verbs & words:
                return title
    if title := STEP_TITLES.get(step.key) or (step.activity and ACTIVITIES[step.activity].title):
        return title
    if step.edited_file:
        return f"Update {code(step.edited_file)}"
    uses = (use for run in main.runs for use in run.done if use.step.key == step.key)
    purposes = Counter(use.purpose.rstrip(".") for use in uses if use.purpose)
    if purposes and (usual := purposes.most_common(1)[0])[1] > 1:
        return usual[0]
    return f"{'Check with' if step.role == 'query' else 'Run'} {code(main.gist)}"
