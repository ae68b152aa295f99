"""The marked section of an instruction file that Mnemoscope writes. It is never read back as evidence."""

import re

# Claude Code hides comments from the model, so the markers cost no tokens there.
BEGIN = "<!-- mnemoscope:begin (edits between these markers are replaced) -->"
END = "<!-- mnemoscope:end -->"

_BEGIN = re.compile(r"(?<![^\r\n])<!-- *mnemoscope:begin\b")
_END = re.compile(r"(?<![^\r\n])<!-- *mnemoscope:end *-->")


def section_in(text: str) -> tuple[int, int] | None:
    """The offsets of the section, with its markers."""
    end = _END.search(text)
    # The last opening marker: a stray one above must not take in what the person wrote.
    begins = list(_BEGIN.finditer(text, 0, end.start())) if end else []
    return (begins[-1].start(), end.end()) if end and begins else None


def has_marker(text: str) -> bool:
    return bool(_BEGIN.search(text) or _END.search(text))
