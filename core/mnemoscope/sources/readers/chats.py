"""What the readers of chat exports have in common: turns of a conversation, and free text as facts."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from mnemoscope.sources.clipping import clipped
from mnemoscope.sources.markdown.document import reason_to_skip
from mnemoscope.sources.markdown.passages import passages
from mnemoscope.sources.markdown.prose import with_plain_spaces
from mnemoscope.sources.reader import Fact, Skip
from mnemoscope.text import one_line
from mnemoscope.values import GLOBAL, Statement

_LONGEST_DETAIL = 1000


@dataclass(frozen=True)
class Chat:
    format: str
    id: str
    origin: str
    title: str = ""
    scope: str = GLOBAL

    def message(self, turn: str, text: str, at: float, *, by_user: bool) -> Statement:
        return Statement(
            text,
            "message",
            self.scope,
            source="user" if by_user else "agent",
            at=at,
            speaker="user" if by_user else "assistant",
            conversation=self.id,
            origin=self.origin,
            ref=f"{self.format}:{self.id}:{turn}",
            ref_group=self.id,
            details={"title": self.title},
        )

    def tool_call(
        self, turn: str, tool: str, inputs: Any, at: float, outcome: str, outputs: str
    ) -> Statement:
        given = inputs if isinstance(inputs, str) else json.dumps(inputs, ensure_ascii=False)
        details = {"inputs": clipped(given, _LONGEST_DETAIL), "outputs": clipped(outputs, _LONGEST_DETAIL)}
        turn_of_agent = self.message(turn, one_line(f"{tool}: {details['inputs']}", 160), at, by_user=False)
        details |= {"tool": tool, "outcome": outcome}
        return replace(turn_of_agent, kind="tool_call", source="tool", details=details)


def branch_to(leaf: str, parents: Mapping[str, str]) -> list[str]:
    """The turns from the root to `leaf`. Edits and retries leave other branches behind."""
    path: dict[str, None] = {}
    while leaf in parents and leaf not in path:
        path[leaf] = None
        leaf = parents[leaf]
    return list(reversed(path))


def facts_in(text: str, said: Statement, subject: str = "") -> Iterator[Fact | Skip]:
    """A fact like `said` for each passage of a free text."""
    for passage in passages(with_plain_spaces(text), context=[subject], steps=False):
        reason = reason_to_skip(passage)
        yield Skip(reason) if reason else Fact(replace(said, text=passage.text))
