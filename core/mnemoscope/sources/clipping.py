"""Shortening long text. It is masked before it is cut, since half a secret is not recognised."""

from mnemoscope.curation.statements import Cleaned, clean_label

_GAP = "\n…\n"


def clipped(text: str, head: int, tail: int = 0) -> str:
    """The masked text, or its first `head` and last `tail` characters."""
    if len(text) > 2 * (head + tail) and "PRIVATE KEY" not in text:
        text = _whole_lines(text, head, tail)
    text = clean_label(text)
    if len(text) <= head + tail:
        return Cleaned(text)
    return Cleaned(text[:head] + (_GAP + text[-tail:] if tail else "…"))


def _whole_lines(text: str, head: int, tail: int) -> str:
    """The lines that reach into the two ends. Only a private key's block spans more than two."""
    head_end = text.find("\n", head) + 1 or len(text)
    if not tail:
        return text[:head_end]
    tail_start = text.rfind("\n", 0, max(text.rfind("\n", 0, len(text) - tail), 0))
    return text if tail_start <= head_end else text[:head_end] + text[tail_start:]
