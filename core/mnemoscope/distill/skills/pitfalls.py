"""Pitfalls: a step failed, something was done, and then it worked."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from mnemoscope.distill.skills.runs import Run, Use
from mnemoscope.distill.skills.vocabulary import CHECKS, EVERYDAY

Remedy = Literal["command", "respelling", "edit", "retry"]

_REMEDIES: tuple[Remedy, ...] = ("command", "respelling", "edit", "retry")
_PATIENCE = 25
_MOST = 6
_PASSING = re.compile(r"(?i)time[d ]*out|network|conn|lock|busy|unavailable|rate limit|\b(429|50\d)\b")
_RULE = re.compile(r"[(\[]([\w@/-]+)[)\]]$|\b([A-Z]{1,3}\d{3,4})\b")


@dataclass
class Pitfall:
    failure: Use
    remedy: Remedy
    fixes: list[Use]
    """The commands or edits that came between, or the command as it worked."""
    conversations: set[str] = field(default_factory=set)

    @property
    def is_finding(self) -> bool:
        """Whether a check did its job, and the code had to change."""
        return self.remedy == "edit" and self.failure.step.activity in CHECKS

    @property
    def memory_ids(self) -> list[str]:
        return [use.memory_id for use in (self.failure, *self.fixes)]


def pitfalls(keys: Collection[str], runs: Sequence[Run]) -> list[Pitfall]:
    """The failures of these steps that teach something, the most useful first."""
    threads: dict[str, list[Use]] = defaultdict(list)
    for run in runs:
        threads[run.conversation] += run.uses
    found: dict[tuple[str, str], Pitfall] = {}
    for conversation, uses in threads.items():
        for pitfall in _mended(uses, keys):
            same = pitfall.failure.step.key, _signature(pitfall.failure.error)
            known = found.get(same, pitfall)
            pitfall.conversations = known.conversations
            pitfall.conversations.add(conversation)
            found[same] = min(pitfall, known, key=lambda each: _REMEDIES.index(each.remedy))
    useful = filter(_teaches, found.values())
    return sorted(useful, key=lambda each: (_REMEDIES.index(each.remedy) > 1, -len(each.conversations)))[
        :_MOST
    ]


def _mended(uses: Sequence[Use], keys: Collection[str]) -> Iterator[Pitfall]:
    for place, failure in enumerate(uses):
        if failure.outcome != "failed" or failure.step.key not in keys:
            continue
        between: list[Use] = []
        # What led up to it in one command line, such as `source .env`, is no cure the second time.
        prelude = {
            use.step.words for use in uses[max(0, place - 5) : place] if use.memory_id == failure.memory_id
        }
        for later in uses[place + 1 : place + _PATIENCE]:
            if later.step.key != failure.step.key:
                between += [later] if later.outcome == "ok" and later.step.words not in prelude else []
            elif later.outcome == "ok":
                yield Pitfall(failure, *_remedy(failure, between, later))
                break
            elif later.error != failure.error:  # what was done by then got past the first error
                if later.outcome == "failed" and between:
                    yield Pitfall(failure, *_remedy(failure, between, failure))
                break
            else:
                between = []


def _remedy(failure: Use, between: Sequence[Use], success: Use) -> tuple[Remedy, list[Use]]:
    edits = [use for use in between if use.step.role == "edit" or use.step.edited_file]
    incidental = {*CHECKS, *EVERYDAY} - {"format"} if edits else {"test", "lint", "typecheck"}
    if edits and failure.step.activity != "format" and not re.search("format|fmt", failure.error, re.I):
        incidental.add("format")
    commands = [
        use
        for use in between
        if use not in edits and use.step.role != "query" and use.step.activity not in incidental
    ]
    if 0 < len(commands) <= 3:
        return "command", commands
    if edits or commands:
        return "edit", list({use.step.key: use for use in edits}.values())
    before, after = failure.step, success.step
    if before.words == after.words and before.folder == after.folder:
        return "retry", []
    # Running less of a failing check is no cure.
    added = set(after.words) - set(before.words)
    cured = any("=" in word or word.startswith("--") for word in added) or (
        after.activity not in CHECKS and after.role == "work"
    )
    return ("respelling", [success]) if cured or before.folder != after.folder else ("edit", [])


def _teaches(pitfall: Pitfall) -> bool:
    """That a test failed once until the code was fixed is how work goes, not a pitfall."""
    if pitfall.remedy in ("command", "respelling"):
        return True
    is_check = pitfall.failure.step.activity in CHECKS
    if not pitfall.failure.error or (pitfall.remedy == "edit" and not (is_check or pitfall.fixes)):
        return False
    if pitfall.remedy == "retry":
        return len(pitfall.conversations) > 1 or bool(_PASSING.search(pitfall.failure.error))
    if len(pitfall.conversations) > 1 or not is_check:
        return True
    return pitfall.failure.step.activity == "lint" and bool(_RULE.search(pitfall.failure.error))


def _signature(error: str) -> str:
    if rule := _RULE.search(error):
        return rule[0]
    return re.sub(r"\S*[\d/\\]\S*|`[^`]*`|'[^']*'|\"[^\"]*\"", "", error).casefold()
