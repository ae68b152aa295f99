"""Writing a routine down as a SKILL.md."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from mnemoscope.distill.skills import hazards
from mnemoscope.distill.skills.document import Document
from mnemoscope.distill.skills.naming import listing, naming, typical_request
from mnemoscope.distill.skills.pitfalls import Pitfall, pitfalls
from mnemoscope.distill.skills.routines import USUAL, Routine
from mnemoscope.distill.skills.runs import Run, conversations
from mnemoscope.distill.skills.steps import Step
from mnemoscope.distill.skills.templates import Template, templates
from mnemoscope.distill.skills.vocabulary import ACTIVITIES, CHECKS
from mnemoscope.masking import MASK, mask
from mnemoscope.store.scopes import short_name
from mnemoscope.text import digest, one_line
from mnemoscope.values import GLOBAL

_SAMPLE = 30
"""A draft is written from this many of the latest runs, so it follows a routine that drifts."""
_IRREVERSIBLE = {
    "publish": "A published version cannot be taken back",
    "deploy": "This changes a live system",
}


@dataclass(frozen=True)
class Draft:
    document: Document
    title: str
    substance: list[str]
    """A digest of each thing that it teaches. Only a new one is worth an update."""
    evidence: list[list[str]]
    """The memories of each run that it was written from, the latest run first."""
    memory_ids: list[str]


def write_draft(routine: Routine, runs: Sequence[Run], scope: str, taken: Collection[str]) -> Draft:
    """`runs` are all of the project's, for the failures among them."""
    sample, named = routine.runs[-_SAMPLE:], naming(routine, taken)
    forms = {step.key: templates(step.key, sample) for step in routine.steps}
    steps = [step for step in routine.steps if forms[step.key]]
    traps = pitfalls(routine.footprint.keys, runs)
    project = "" if scope == GLOBAL else f" in {short_name(scope)}"
    lines = [f"# {named.title}{project}", "", _introduction(steps, scope), "", "## Steps"]
    for number, step in enumerate(steps, 1):
        first, *rest = _step(step, forms[step.key], routine, scope)
        lines += ["", f"{number}. {first}", *(f"{' ' * len(f'{number}. ')}{line}".rstrip() for line in rest)]
    if traps:
        lines += ["", "## Pitfalls", "", *map(_pitfall, traps)]
    description = f"{named.does}{project}{_means(steps, forms)}. Use when {named.when}"
    if request := typical_request(routine):
        description += f', as in "{request}"'
    document = Document(
        named.name, _safe(one_line(description, 900) + ".", scope), _safe("\n".join(lines), scope) + "\n"
    )
    keys = {step.key for step in steps}
    evidence = [_cited(run, keys) for run in reversed(sample)]
    cited = [each for ids in (*evidence, *(trap.memory_ids for trap in traps)) for each in ids]
    cited += [run.request_id for run in routine.requests]
    taught = [forms[step.key][0].shape or step.key for step in steps]
    taught += [
        f"{trap.failure.step.key} {trap.fixes[0].step.key}" for trap in traps if trap.remedy == "command"
    ]
    return Draft(document, named.title, sorted(map(digest, taught)), evidence, list(dict.fromkeys(cited)))


def _introduction(steps: Sequence[Step], scope: str) -> str:
    in_a_folder = scope != GLOBAL and any(step.form == "shell" for step in steps)
    start = "Work from the project's root folder. " * in_a_folder
    if all(step.activity in CHECKS for step in steps):
        return f"{start}When a step fails, fix the cause and run that step again. You are done when all pass."
    return (
        f"{start}Take the steps in order, and stop if one fails."
        if len(steps) > 1
        else f"{start}Stop if the step fails."
    )


def _means(steps: Sequence[Step], forms: dict[str, list[Template]]) -> str:
    """The main commands, short of their arguments."""
    shown = [
        step.words[0] if step.form == "tool" else re.split(r" [-<\"'|>]| \S*[<=]", forms[step.key][0].text)[0]
        for step in steps
        if step.role in ("work", "query") and step.form != "prose"
    ]
    shown = [each.rpartition("&& ")[2].rstrip(")") for each in shown if "=" not in each]
    return f" ({', '.join(dict.fromkeys(shown[-6:]))})" if shown else ""


def _step(step: Step, forms: Sequence[Template], routine: Routine, scope: str) -> Iterator[str]:
    main = forms[0]
    optional = routine.share(step.key) < USUAL and step.activity not in CHECKS
    title = f"{_title(step, main)}{', if needed' * optional}."
    # A form that came beside the main one in most runs is part of the step; any other is an alternative.
    beside = [each for each in forms[1:] if len({*each.runs} & {*main.runs}) >= max(0.75 * len(main.runs), 2)]
    others = [
        each
        for each in forms[1:]
        if each not in beside and len(each.runs) > 2 and conversations(each.runs) > 1
    ]
    shown = [main, *beside]
    if step.form == "shell":
        fence = "`" * max(3, *(_longest_ticks(each.text) + 1 for each in shown))
        commands = "\n".join(hazards.portable(each.text, scope).replace("(cd . && ", "(") for each in shown)
        yield from (title, "", f"{fence}sh", *commands.splitlines(), fence)
    elif step.form == "tool" and step.role != "edit":
        tool, _, arguments = main.text.partition(" ")
        yield f"Call the {_code(tool)} tool{f' with {_code(arguments)}' if arguments else ''}{', if needed' * optional}."
    else:
        yield title
    notes = list(_notes(step, shown, others))
    yield from ["", *notes] if notes else []


def _title(step: Step, main: Template) -> str:
    if step.role == "edit":
        return f"Update {_code(main.text)}" if main.text else "Make the change in the files"
    if step.form == "prose":
        return main.text.rstrip(".")
    if step.activity:
        return ACTIVITIES[step.activity].title
    alone = (use for run in main.runs for use in run.done if use.step.key == step.key and use.purpose)
    purposes = Counter(use.purpose.rstrip(".") for use in alone)
    if purposes and (usual := purposes.most_common(1)[0])[1] > 1:
        return usual[0]
    return f"{'Check with' if step.role == 'query' else 'Run'} {_code(step.key if step.key in main.text else step.words[0])}"


def _notes(step: Step, shown: Sequence[Template], others: Sequence[Template]) -> Iterator[str]:
    if effect := next(filter(None, (hazards.destruction(each.text) for each in shown)), None):
        yield f"- **Destructive:** this {effect}. Check what it will touch, and ask the user first."
    elif step.activity in _IRREVERSIBLE:
        yield f"- {_IRREVERSIBLE[step.activity]}, so go on only if every step above has passed."
    examples = {name: value for each in shown for name, value in each.examples.items()}
    for name, value in examples.items():
        if "@" not in value:
            yield f"- `<{name}>`: for example {_code(one_line(value, 100))}"
    if any(MASK in each.text for each in shown):
        yield f"- `{MASK}` stands for a credential. Take it from the environment, and never write it here."
    if harmless := [_code(each.text) for each in others if not hazards.destruction(each.text)]:
        yield f"- Also used: {', '.join(harmless)}"


def _pitfall(trap: Pitfall) -> str:
    failure = trap.failure
    symptom = f"- {_command(failure.step)} can fail" + (
        f" with {_code(failure.error)}." if failure.error else "."
    )
    fixes = listing([_command(use.step) for use in trap.fixes[:3]])
    if trap.remedy == "edit":
        is_code = failure.step.activity in CHECKS or not fixes
        return f"{symptom} Fix {'the code that it points at' if is_code else fixes}, then run it again."
    if trap.remedy == "retry":
        return f"{symptom} It passed on a second try, with nothing changed."
    effect = next(filter(None, (hazards.destruction(" ".join(use.step.words)) for use in trap.fixes)), "")
    warning = f" **Destructive:** that {effect}, so ask the user first." if effect else ""
    return f"{symptom} It worked {'after' if trap.remedy == 'command' else 'as'} {fixes}.{warning}"


def _command(step: Step) -> str:
    return _code(one_line(" ".join(step.words), 160))


def _cited(run: Run, keys: Collection[str]) -> list[str]:
    used = {use.step.words: use.memory_id for use in run.done if use.step.key in keys}
    return list(dict.fromkeys(filter(None, [run.request_id, *used.values()])))


def _code(text: str) -> str:
    ticks, text = "`" * (_longest_ticks(text) + 1), " ".join(text.split())
    return f"{ticks} {text} {ticks}" if len(ticks) > 1 else f"`{text}`"


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def _safe(text: str, scope: str) -> str:
    return mask(hazards.portable("".join(c for c in text if c.isprintable() or c == "\n"), scope))
