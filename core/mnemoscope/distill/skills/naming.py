"""What to call a routine, and how to say what it does and when."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import NamedTuple

from mnemoscope.distill.skills import requests
from mnemoscope.distill.skills.footprint import is_goal
from mnemoscope.distill.skills.routines import USUAL, Routine
from mnemoscope.distill.skills.steps import Step, name_parts
from mnemoscope.distill.skills.vocabulary import CHECKS, EVERYDAY, TASK_RUNNERS
from mnemoscope.text import one_line


class Naming(NamedTuple):
    name: str
    title: str
    does: str
    when: str


_BY_GOAL = {
    "publish": Naming(
        "cut-release", "Cut a release", "Cuts a release", "asked to release or publish a new version"
    ),
    "deploy": Naming("deploy", "Deploy", "Deploys a change", "asked to deploy, ship or roll out a change"),
    "migrate": Naming(
        "migrate-database",
        "Migrate the database",
        "Migrates the database",
        "the schema or a model has changed",
    ),
    "pull-request": Naming(
        "open-pull-request",
        "Open a pull request",
        "Turns a change into a pull request",
        "a change is ready for review, or when asked to open a PR",
    ),
    "backup": Naming(
        "make-backup", "Make a backup", "Makes a backup", "asked for a backup, or before a risky change"
    ),
    "generate": Naming(
        "regenerate-code",
        "Regenerate the generated files",
        "Regenerates and checks the generated files",
        "a schema or another source of generated files has changed",
    ),
    "benchmark": Naming(
        "run-benchmarks", "Run the benchmarks", "Measures performance", "asked how fast a change is"
    ),
}
_BY_GOAL |= {"tag": _BY_GOAL["publish"], "version": _BY_GOAL["publish"]}
_SENDING = ("branch", "commit", "push")
_PUSHES = "Commits and pushes a change"
_PUSH_WHEN = "a change is finished, or when asked to commit and push"
_CHECK_VERBS = {"typecheck": "type-check"}
_CHECK_WHEN = (
    "you have changed code, before you commit or call the work done, and when asked to run the checks"
)


def naming(routine: Routine, project: str, taken: Collection[str]) -> Naming:
    """`taken` are the names of the project's other skills."""
    found = _plain_naming(routine, project)
    programs = [step.key.split()[0] for step in routine.steps if step.role == "work"]
    endings = ["", *reversed(programs), *map(str, range(2, len(taken) + 3))]
    names = (slug(f"{found.name[:48]} {ending}") for ending in endings)
    return found._replace(name=next(name for name in names if name not in taken))


def slug(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]+", plain))[:64].strip("-")


def listing(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def _plain_naming(routine: Routine, project: str) -> Naming:
    usual = [step for step in routine.steps if routine.share(step.key) >= USUAL]
    activities = {step.activity for step in usual}
    asked = _by_requests(routine)
    if goal := next((each for each in _BY_GOAL if each in activities), None):
        if goal == "deploy":
            return _by_deployment(usual, asked)
        known = _BY_GOAL[goal]
        # "Reset the local database" says more than that a migration is among its steps.
        return (
            asked
            if asked and goal in ("migrate", "backup", "generate", "benchmark") and len(usual) > 2
            else known
        )
    checks = list(dict.fromkeys(step.activity for step in routine.steps if step.activity in CHECKS))
    if any(map(is_goal, usual)) or not (checks or "push" in activities):
        return asked or _by_commands([step for step in routine.steps if is_goal(step)] or usual)
    taken = {step.activity for step in routine.steps}
    words = (
        ["install"] * ("install" in taken)
        + checks
        + ["run"] * ("try" in taken)
        + [each for each in _SENDING if each in taken]
    )
    verbs = [_CHECK_VERBS.get(word, word) for word in words]
    name, title = "-".join(words), _sentence([listing(verbs)])
    folders = {(name_parts(step.folder) or [""])[-1] for step in usual}
    if len(folders) == 1 and (folder := folders.pop()) not in ("", *name_parts(project)):
        name, title = f"{name}-{folder}", f"{title} ({folder})"
    if "push" in activities:
        return Naming(name, title, "Checks, commits and pushes a change" if checks else _PUSHES, _PUSH_WHEN)
    return Naming(name, title, _sentence([listing([verb + "s" for verb in verbs]), "the code"]), _CHECK_WHEN)


def _by_requests(routine: Routine) -> Naming | None:
    openings = [requests.first_sentence(run.request) for run in routine.requests]
    usual = [word for word in requests.usual_words(openings) if slug(word)][:4]
    fitting = [each for each in openings if set(usual) <= set(requests.content_words(each))]
    if len(usual) < 2 or not fitting:
        return None
    opening = min(fitting, key=len)
    job, name = requests.shared_phrase(opening, usual), slug(" ".join(usual))
    example = "" if job.lower() == opening.lower() else f', as in "{one_line(opening, 120)}"'
    if re.match(rf"(?:\W*(?:please|(?:can|could) (?:you|we)|let's|now) )*{usual[0]}\b", opening.lower()):
        return Naming(name, _sentence([job]), f"The usual way to {job}", f"asked to {job}{example}")
    return Naming(name, _sentence([job]), f"Handles requests about {job}", f"asked about {job}{example}")


def _by_deployment(steps: Sequence[Step], asked: Naming | None) -> Naming:
    """Named after what is deployed, or else after the means: a project may deploy several things."""
    known = _BY_GOAL["deploy"]
    if asked and "deploy" in asked.name:
        return asked
    program, *task = next(step.key for step in steps if step.activity == "deploy").split()
    what = [word for word in name_parts(" ".join(task)) if word != "deploy"]
    if program in TASK_RUNNERS or "deploy" in program:
        return known._replace(name="-".join(["deploy", *(what or ["project"])]))
    return known._replace(name=f"deploy-with-{program}", title=f"Deploy with {program}")


def _by_commands(steps: Sequence[Step]) -> Naming:
    """For a routine that nothing but its own commands can name."""
    steps = [step for step in steps if step.activity not in EVERYDAY and step.role != "edit"] or steps
    parts = [name_parts(re.sub(r"\.\w+\b", "", step.key)) or ["routine"] for step in steps[:4]]
    program = parts[0][0]
    if all(each[0] == program and len(each) > 1 for each in parts) and steps[0].form == "shell":
        parts = [each[1:] for each in parts]
    else:
        parts, program = [[part for part in each if part not in TASK_RUNNERS] or each for each in parts], ""
    job = listing([" ".join(each) for each in parts]) + (f" with {program}" if program else "")
    words = [program] * (program not in TASK_RUNNERS) + [part for each in parts for part in each]
    name = slug(" ".join(list(dict.fromkeys(words))[:6]))
    return Naming(
        name,
        _sentence([job]),
        f"The usual way to {job}",
        f"a task calls for {program or 'these steps'}, to get the options and the order right",
    )


def _sentence(words: Sequence[str]) -> str:
    text = " ".join(words)
    return text[:1].upper() + text[1:]
