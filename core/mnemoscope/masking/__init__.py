"""Masking keys, tokens and passwords before anything is stored. docs/review.md lists what is found.

Every stored string passes through here, so each pattern begins with a literal, which the regex engine
scans for at memory speed, and has only bounded or possessive repeats, which keeps it linear on any input.
"""

from mnemoscope.masking import commands, embedded, issued, logins, named
from mnemoscope.masking.finder import MASK, Finder, Span

__all__ = ["MASK", "mask"]

_SHORTEST = 7


def _by_need(*finders: Finder) -> list[tuple[bytes, list[Finder]]]:
    needs = dict.fromkeys(each.needs for each in finders)
    return [(word, [each for each in finders if each.needs == word]) for word in needs]


_AS_WRITTEN = _by_need(*issued.FINDERS, *embedded.FINDERS, *commands.FINDERS)
_ANY_CASE = _by_need(*named.FINDERS, *logins.FINDERS, *embedded.FINDERS_OF_ANY_CASE)


def mask(text: str) -> str:
    """The text with MASK in place of each secret. Masking it again changes nothing."""
    while len(text) >= _SHORTEST and (spans := _secrets_in(text)):
        masked = _covered(text, spans)
        if masked == text:
            break
        text = masked
    return text


def _secrets_in(text: str) -> list[Span]:
    # One byte for each character, so that offsets carry over. Secrets and their markers are ASCII.
    written = text.encode("ascii", "replace")
    spans = []
    for searched, groups in ((written, _AS_WRITTEN), (written.lower(), _ANY_CASE)):
        for word, finders in groups:
            if word and searched.find(word) < 0:
                continue
            for search, judge, _ in finders:
                match = search(searched)
                while match:
                    if span := judge(match, text):
                        spans.append(span)
                    match = search(searched, max(match.end(), span[1] if span else 0))
    return spans


def _covered(text: str, spans: list[Span]) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], MASK]
        done = max(done, end)
    return "".join(pieces) + text[done:]
