"""Bringing a newer draft and a person's edits together."""

from difflib import SequenceMatcher, unified_diff
from typing import NamedTuple


class _Hunk(NamedTuple):
    start: int
    end: int
    lines: list[str]

    def clashes_with(self, other: "_Hunk") -> bool:
        return self == other or (self.start < other.end and other.start < self.end)


def merge(base: str, edited: str, newer: str) -> str:
    """Both sets of changes to `base`. Where they touch the same lines, the person's stay."""
    if edited in (base, newer):
        return newer
    lines = base.splitlines()
    theirs = _hunks(lines, edited.splitlines())
    ours = [hunk for hunk in _hunks(lines, newer.splitlines()) if not any(map(hunk.clashes_with, theirs))]
    if not ours:
        return edited
    for hunk in sorted([*theirs, *ours], key=lambda hunk: (hunk.start, hunk.end), reverse=True):
        lines[hunk.start : hunk.end] = hunk.lines
    newline = "\r\n" if "\r\n" in edited else "\n"
    return newline.join(lines) + newline


def diff(old: str, new: str) -> str:
    return "\n".join(unified_diff(old.splitlines(), new.splitlines(), "now", "proposed", lineterm=""))


def _hunks(base: list[str], changed: list[str]) -> list[_Hunk]:
    """Small hunks, so that one edited line does not hold back its neighbours."""
    hunks = []
    for tag, start, end, first, last in SequenceMatcher(None, base, changed, autojunk=False).get_opcodes():
        if tag == "replace" and end - start == last - first:
            hunks += [_Hunk(start + n, start + n + 1, [changed[first + n]]) for n in range(end - start)]
        elif tag == "replace" and end - start == 1:
            # One line that grew into several is most like one of them; the others are insertions.
            at = max(range(first, last), key=lambda n: SequenceMatcher(None, base[start], changed[n]).ratio())
            parts = [(start, start, first, at), (start, end, at, at + 1), (end, end, at + 1, last)]
            hunks += [_Hunk(a, b, changed[c:d]) for a, b, c, d in parts if c < d]
        elif tag != "equal":
            hunks.append(_Hunk(start, end, changed[first:last]))
    return hunks
