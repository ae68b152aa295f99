"""What to call a routine, and how to say what it does and when."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from statistics import fmean
from types import MappingProxyType
from typing import NamedTuple

from mnemoscope.distill.skills import requests
from mnemoscope.distill.skills.footprint import is_goal
from mnemoscope.distill.skills.prose import is_action
from mnemoscope.distill.skills.routines import USUAL, Routine
from mnemoscope.distill.skills.runs import Run
from mnemoscope.distill.skills.steps import Step, name_parts
from mnemoscope.distill.skills.vocabulary import CHECKS, EVERYDAY, TASK_RUNNERS, VERBS
from mnemoscope.text import one_line


class Naming(NamedTuple):
    name: str
    title: str
    does: str
    when: str
    steps: Mapping[str, str] = MappingProxyType({})
    """Headings, by key, for steps whose part in the routine says more than their command."""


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
    "upgrade": Naming(
        "update-dependencies",
        "Update a dependency",
        "Updates a dependency",
        "asked to bump, update or upgrade a package",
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
_CLOSING = ("close", "done", "resolve", "complete")
_POLITE = r"(?:\W*(?:please|(?:can|could) (?:you|we)|how (?:do|can) (?:i|we)|let's|now) )*"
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
        goals = [step for step in routine.steps if is_goal(step)]
        own = _own_requests(routine)
        return asked or _by_tracking(goals) or _by_plainest(own) or _by_commands(goals or usual, own)
    taken = {step.activity for step in routine.steps}
    words = (
        ["install"] * ("install" in taken)
        + checks
        + ["run"] * ("try" in taken)
        + [each for each in _SENDING if each in taken]
    )
    verbs = [_CHECK_VERBS.get(word, word) for word in words]
    name, title = "-".join(words + ["code"] * (len(words) == 1)), _sentence([listing(verbs)])
    folders = {(name_parts(step.folder) or [""])[-1] for step in usual}
    if len(folders) == 1 and (folder := folders.pop()) not in ("", *name_parts(project)):
        name, title = f"{name}-{folder}", f"{title} ({folder})"
    if "push" in activities:
        return Naming(name, title, "Checks, commits and pushes a change" if checks else _PUSHES, _PUSH_WHEN)
    return Naming(name, title, _sentence([listing([verb + "s" for verb in verbs]), "the code"]), _CHECK_WHEN)


def _by_requests(routine: Routine) -> Naming | None:
    openings = [requests.first_sentence(run.request) for run in routine.requests]
    usual = [word for word in requests.usual_words(openings) if slug(word) and not _varies(word, routine)][:4]
    fitting = [each for each in openings if set(usual) <= set(requests.content_words(each))]
    opening = min(fitting, key=len, default="")
    is_order = bool(usual and re.match(rf"{_POLITE}{usual[0]}\b", opening.lower()))
    # "Backport" names a job by itself, and "update" does not.
    if not opening or (len(usual) < 2 and not (is_order and len(usual[0]) > 5 and not is_action(usual[0]))):
        return None
    job, name = requests.shared_phrase(opening, usual), slug(" ".join(usual))
    example = "" if job.lower() == opening.lower() else f', as in "{one_line(opening, 120)}"'
    if usual[0] in ("why", "where", "who"):
        question = f'"{one_line(opening, 120)}?"'
        title = _sentence(["investigate", *usual[1:]])
        return Naming(
            slug(title), title, "Finds the answer to a recurring question", f"asked one like {question}"
        )
    if is_order:
        return Naming(name, _sentence([job]), f"The usual way to {job}", f"asked to {job}{example}")
    job = requests.shared_phrase(opening.partition(", ")[0], usual) or job
    name, example = slug(f"handle {job}"), example or f', as in "{job}"'
    return Naming(name, _sentence([job]), f'Deals with "{job}"', f"that comes up{example}")


def _own_requests(routine: Routine) -> list[str]:
    """The openings of the requests for which the routine was the job, and not a detour in other work."""

    def is_job(run: Run) -> bool:
        work = {use.step.key for use in run.done if use.step.role == "work"}
        edits = {use.step.key for use in run.done if use.step.role == "edit"}
        return (work | edits) <= {step.key for step in routine.steps}

    runs = routine.requests or [run for run in routine.runs if run.request and is_job(run)]
    is_usual = routine.requests or 2 * len(runs) > len(routine.runs)
    return [requests.first_sentence(run.request) for run in runs if is_usual]


def _by_plainest(openings: Sequence[str]) -> Naming | None:
    """Requests in different words still name a job, by the short order that has most in common with them."""
    counts = Counter(stem for each in openings for stem in requests.stems(each))
    jobs = [re.sub(rf"(?i)^{_POLITE}|,? please$", "", each) for each in openings]
    orders = [job for job in jobs if re.fullmatch(r"[^\W\d]+( [^\W\d]+){1,5}", job) and is_action(job)]

    def support(job: str) -> float:
        return fmean([counts[stem] for stem in requests.stems(job)] or [0])

    job = max(sorted(orders), key=support, default="")
    if len(words := requests.content_words(job)) < 2:
        return None
    job = job[0].lower() + job[1:]
    other = min((each for each in sorted(jobs) if each.lower() != job.lower()), key=len, default="")
    example = f', or for something like "{one_line(other, 120)}"' if other else ""
    return Naming(
        slug(" ".join(words)), _sentence([job]), f"The usual way to {job}", f"asked to {job}{example}"
    )


def _varies(word: str, routine: Routine) -> bool:
    """Whether it is one of several values, as "staging" is where the same steps also serve production."""
    having = sum(any(word in use.step.words for use in run.done) for run in routine.runs)
    return 0 < having < 0.75 * len(routine.runs)


def _by_tracking(steps: Sequence[Step]) -> Naming | None:
    """Something is made with a title and later closed: an issue, whatever the tracker."""
    verbs = {step.key: re.split("[ _]", step.key) for step in steps}
    titled = (step for step in steps if any(re.match("(--)?(title|summary)", word) for word in step.words))
    opening = next((step for step in titled if {"create", "new", "add"} & {*verbs[step.key]}), None)
    closing = next((step for step in steps if {*_CLOSING} & {*verbs[step.key]}), None)
    if not (opening and closing) or {"pr", "mr"} & {*verbs[closing.key]}:
        return None
    headings = {opening.key: "File an issue for the work", closing.key: "Close it when the work is done"}
    taking = next(
        (step for step in steps if re.search("claim|assign|progress", " ".join(step.words))), opening
    )
    headings.setdefault(taking.key, "Claim it before you start")
    does = "Files an issue for a piece of work" + ", claims it" * (len(headings) > 2) + " and closes it"
    means = f" with {verbs[opening.key][0]}" * (opening.form == "shell")
    when = "you start or finish a task that the issue tracker should know of"
    return Naming(slug(f"track work{means}"), f"Track work{means}", does, when, headings)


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


def _by_commands(steps: Sequence[Step], asked: Sequence[str]) -> Naming:
    """For a routine that nothing but its own commands can name."""
    steps = [step for step in steps if step.activity not in EVERYDAY and step.role != "edit"] or steps
    parts = [name_parts(re.sub(r"\.\w+\b", "", step.key)) or ["routine"] for step in steps[:4]]
    program = parts[0][0]
    is_one_program = all(step.key.startswith(f"{program} ") and step.form == "shell" for step in steps[:4])
    if is_one_program and all(each[1:] and each[1] in VERBS for each in parts):
        parts = [each[1:] for each in parts]
    else:
        parts, program = [[part for part in each if part not in TASK_RUNNERS] or each for each in parts], ""
    job = listing([" ".join(each) for each in parts]) + (f" with {program}" if program else "")
    words = [program] * (program not in TASK_RUNNERS) + [part for each in parts for part in each]
    name = slug(" ".join(list(dict.fromkeys(words))[:6]))
    is_verb = parts[0][0] in VERBS or steps[0].form != "shell"
    when = f"you need {'to ' * is_verb}{job}, to get the options and the order right"
    if asked:
        example = min(asked, key=len)
        when = f'asked for something like "{one_line(example, 120)}"'
    return Naming(name, _sentence([job]), f"{'The usual way to' if is_verb else 'Runs'} {job}", when)


def _sentence(words: Sequence[str]) -> str:
    text = " ".join(words)
    return text[:1].upper() + text[1:]
