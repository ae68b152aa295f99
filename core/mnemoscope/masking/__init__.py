"""Masking keys, tokens and passwords before anything is stored. docs/review.md lists what is found.

Every stored string passes through here, so each pattern begins with a literal, which the regex engine
scans for at memory speed, and has only bounded or possessive repeats, which keeps it linear on any input.
"""

from mnemoscope.masking import embedded, issued, named
from mnemoscope.masking.finder import MASK, Span

__all__ = ["MASK", "mask"]

_SHORTEST = 7
_AS_WRITTEN = (*issued.FINDERS, *embedded.FINDERS)
_ANY_CASE = (*named.FINDERS, *embedded.FINDERS_OF_ANY_CASE)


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
    for searched, finders in ((written, _AS_WRITTEN), (written.lower(), _ANY_CASE)):
        for search, judge in finders:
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
