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
_CHECK_VERBS = {"typecheck": "type-check"}
_CHECK_WHEN = (
    "you have changed code, before you commit or call the work done, and when asked to run the checks"
)


def naming(routine: Routine, taken: Collection[str]) -> Naming:
    """`taken` are the names of the project's other skills."""
    found = _plain_naming(routine)
    programs = [step.key.split()[0] for step in routine.steps if step.role == "work"]
    endings = ["", *reversed(programs), *map(str, range(2, len(taken) + 3))]
    names = (slug(f"{found.name[:48]} {ending}") for ending in endings)
    return found._replace(name=next(name for name in names if name not in taken))


def slug(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]+", plain))[:64].strip("-")


def typical_request(routine: Routine) -> str:
    """The shortest opening sentence that has the words which the requests share."""
    openings = [requests.first_sentence(run.request) for run in routine.requests]
    usual = set(requests.usual_words(openings))
    fitting = [each for each in openings if usual and usual <= set(requests.content_words(each))]
    return one_line(min(fitting, key=len, default=""), 120)


def listing(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def _plain_naming(routine: Routine) -> Naming:
    usual = [step for step in routine.steps if routine.share(step.key) >= USUAL]
    activities = {step.activity for step in usual}
    asked = [word for word in requests.usual_words([run.request for run in routine.requests]) if slug(word)][
        :4
    ]
    if goal := next((each for each in _BY_GOAL if each in activities), None):
        known = _BY_GOAL[goal]
        if len(asked) > 1 or (goal == "deploy" and asked[:1] not in ([], ["deploy"])):
            return (
                known._replace(name=slug(" ".join(asked)), title=_sentence(asked)) if goal in asked else known
            )
        leader = next(step for step in usual if step.activity == goal)
        where = [
            word for word in name_parts(leader.key) if word not in ("deploy", "apply", "sh", *TASK_RUNNERS)
        ]
        return known._replace(name=f"deploy-with-{where[0]}") if goal == "deploy" and where else known
    checks = list(dict.fromkeys(step.activity for step in routine.steps if step.activity in CHECKS))
    goals = [step for step in usual if is_goal(step)]
    if not goals and "push" in activities:
        words = [*checks, *(each for each in ("branch", "commit", "push") if each in activities)]
        return Naming(
            "-".join(words), _sentence([listing(words)]), "Sends a change to the remote", _PUSH_WHEN
        )
    if not goals and checks:
        words = ["install"] * ("install" in activities) + checks + ["commit"] * ("commit" in activities)
        verbs = [_CHECK_VERBS.get(word, word) for word in words]
        does = _sentence([listing([verb + "s" for verb in verbs]), "the code"])
        return Naming("-".join(words), _sentence([listing(verbs)]), does, _CHECK_WHEN)
    words = asked if len(asked) > 1 else _words_of(goals or usual)
    title = _sentence(words)
    return Naming(
        slug(title) or "routine", title, f"The steps to {title.lower()}", f"asked to {title.lower()}"
    )


_PUSH_WHEN = "a change is finished, or when asked to commit and push"


def _words_of(steps: Sequence[Step]) -> list[str]:
    """What the last steps are called, for a routine that nothing else names."""
    telling = [step for step in steps if step.activity not in EVERYDAY and step.role != "edit"] or steps
    parts = (part for step in telling[-2:] for part in name_parts(re.sub(r"\.\w+\b", "", step.key)))
    return list(dict.fromkeys(part for part in parts if part not in TASK_RUNNERS))[:5]


def _sentence(words: Sequence[str]) -> str:
    text = " ".join(words)
    return text[:1].upper() + text[1:]
