"""Judgements about lines of prose: which were wrapped, which stand alone, which only introduce."""

import re
from collections.abc import Sequence
from itertools import pairwise

_SENTENCE_END = re.compile(r"[.!?。！？][\"'”’)*_`]*$")
_SENTENCE_BREAK = re.compile(
    r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!^\d\.)\s+(?=(?:\*\*)?[A-Z])"
)
_NUMBERING = re.compile(r"^(?:\d{1,2}[.)、]|\d{1,2}(?:\.\d{1,2})+[.)]?(?= [^\W\d]))(?!\d) *(?=\S)")
_LABELLED = re.compile(r"\**[^\W\d_][\w /'-]{0,30}\**:\**\s")
_UNBREAKABLE = re.compile(r"^(?:\[[^\]]*\]|`[^`]*`)?\S*")
_DATED = re.compile(r"\[?\d{4}-\d\d-\d\d|\[[^\[\]]{0,30}\] ?[-–—] ")
"""Also what stands in a date's place in a pasted list, such as `[unknown] - `."""
_BOLD = re.compile(r"(\*\*|__)([^*_]+)\1:?")
_ASSIGNMENT = re.compile(r"(?:const|let|var) \w+ = [`\[]")  # old Cursor rules are written as a script
_FOLD_TAG = re.compile(r"</?(?:details|summary)(?: open)?>")
_WRAPPED_FROM = 45
"""Nobody wraps text narrower than this, so a shorter line was ended on purpose."""
_SHORT = 120

_GENERIC = frozenset(
    """a about added additional agent agents always and basic basics best claude code coding codex context
    convention conventions core critical cursor development direction fact facts for gemini general global
    guidance guide guideline guidelines important index info information instruction instructions key learned
    learnings lessons md memories memory misc miscellaneous my note notes of other overview practices
    preference preferences principles project read repo repository rule rules standard standards summary the
    things this tips to user""".split()  # noqa: SIM905 - a list would take a page
)
_TOPICS = _GENERIC | frozenset(
    """architecture build building commands commit commits design docs documentation error errors git
    guardrails handling layout map naming performance product quality routing run running security setup
    structure style test testing tests tooling tools workflow""".split()  # noqa: SIM905
)
"""These say what a line is about. Any other heading, such as "Windows", may limit where it holds."""
_SELF_SUFFICIENT = 12
"""Words from which a line needs no topic before it."""
_BOLD_OR_CODE = re.compile(
    r"(`{1,4})[^`]+\1|(?<![\w*/])\*\*((?u:[^\s*/](?:[^*]{0,300}[^\s*])?))\*\*(?![\w*])", re.ASCII
)
_NEGATIVE = re.compile(r"\b(never|not|no|don['’]?ts?|avoid|forbidden|deprecated|anti)\b", re.IGNORECASE)


def unwrapped(lines: Sequence[str]) -> str:
    """The lines of a paragraph, joined where they were only wrapped."""
    parts = [lines[0]]
    for line, following in pairwise(lines):
        wrapped = _was_wrapped(line, following)
        parts.append(" " + following.lstrip() if wrapped else "\n" + following)
    return "".join(parts)


def each_line_stands_alone(lines: Sequence[str]) -> bool:
    """Whether a paragraph is really a list that was typed without bullets."""
    return len(lines) > 1 and all(_starts_anew(line, following) for line, following in pairwise(lines))


def introduces(text: str) -> bool:
    return text.rstrip("*_ ").endswith((":", "："))


def is_caption(text: str) -> bool:
    """Whether the text only names what follows it, and states nothing by itself."""
    if "\n" in text or len(text) > _SHORT:
        return False
    if introduces(text):
        return not _SENTENCE_BREAK.search(text)
    return len(text.split()) <= 5 and not _SENTENCE_END.search(text) and not _LABELLED.match(text)


def is_heading(text: str) -> bool:
    """Whether a paragraph does a heading's job: a few words in bold, or in a code comment."""
    is_brief = "\n" not in text and len(text.split()) <= 7 and not _SENTENCE_END.search(text)
    return is_brief and not introduces(text) and bool(_BOLD.fullmatch(text) or text.startswith("// "))


def as_lead(text: str) -> str:
    """The part of a heading, lead-in or parent item that is worth repeating before what is under it."""
    if _ASSIGNMENT.fullmatch(text):
        return ""
    text = _FOLD_TAG.sub("", text)
    if introduces(text):
        text = _SENTENCE_BREAK.split(text)[-1]
    elif len(text) > _SHORT and (label := _LABELLED.match(text)):
        text = label[0]
    else:
        text = _SENTENCE_BREAK.split(text)[0]
    words = " ".join(without_bold(text).removeprefix("// ").split()).rstrip(":：. ")
    return words if len(words) <= 2 * _SHORT else words[: 2 * _SHORT] + "…"


def as_heading(text: str) -> str:
    """Without its number, which changes whenever a section is added."""
    return as_lead(_NUMBERING.sub("", without_bold(text)))


def sentences(text: str) -> list[str]:
    return _SENTENCE_BREAK.split(text)


def last_sentence(text: str) -> tuple[str, str]:
    """What comes before it, and the sentence."""
    last = sentences(text)[-1]
    return text[: len(text) - len(last)].rstrip(), last


def limiting_words(heading: str) -> set[str]:
    """Those of its words that may limit where the lines under it hold, as "Windows" does."""
    return set(re.findall(r"[^\W_]+", heading.casefold())) - _TOPICS


def is_generic(heading: str) -> bool:
    """Whether a heading, such as "Project rules", adds nothing to what stands under it."""
    return all(word in _GENERIC for word in re.findall(r"\w+", heading.casefold()))


def is_needed(heading: str, line: str) -> bool:
    """Whether the line could be misread without its heading."""
    words = [word for word in re.findall(r"\w+", heading.casefold()) if word not in _GENERIC]
    if is_negative(heading) or not _TOPICS.issuperset(words):
        return True
    names_its_topic = _LABELLED.match(line) or any(word[:4] in line.casefold() for word in words)
    return not names_its_topic and len(line.split()) < _SELF_SUFFICIENT


def with_plain_spaces(text: str) -> str:
    """Pasted text has no-break spaces, after which a dash would start no list. Offsets stay."""
    return text.replace("\xa0", " ")


def without_bold(text: str) -> str:
    return _BOLD_OR_CODE.sub(lambda found: found[2] or found[0], text) if "**" in text else text


def is_negative(heading: str) -> bool:
    return bool(_NEGATIVE.search(heading))


def _was_wrapped(line: str, following: str) -> bool:
    if following.startswith(("  ", "\t", "//", "|")) or line.endswith(("\\", ";", "{", "[")):
        return False
    room = len(line) + len(next(iter(_UNBREAKABLE.findall(following)), ""))
    return room >= _WRAPPED_FROM and not (_SENTENCE_END.search(line) and _LABELLED.match(following))


def _starts_anew(line: str, following: str) -> bool:
    if _DATED.match(following) or (_LABELLED.match(line) and _LABELLED.match(following)):
        return True
    if not following[:1].isalpha() or following[0].islower() or introduces(line):
        return False
    return bool(_SENTENCE_END.search(line)) or not (_was_wrapped(line, following) or line.endswith(","))
