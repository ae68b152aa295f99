"""Cutting a fact into the clauses that each claim one thing."""

import re

from mnemoscope.review.language import lexicon
from mnemoscope.review.language.predicate import find_predicate
from mnemoscope.review.language.tokens import sentences, tokens

LABEL = re.compile(r"([^:=]{1,60}?)(?::\**\s+|\s*=\s*(?![=>]))(?=\S)")

_ASIDE = re.compile(r"(?i)note|important|rule|fact|reminder|preference|update|correction|decision")
_LIST_MARK = re.compile(r"^(?:[-*•]|\d{1,2}[.)]) +")
_REASON = re.compile(r"(?i),? (?:because|so that|since it|as it) .*")
_JOINT = re.compile(r"(; +|,? but (?!not)|, (?:and |so )?| [-—] )")
_CHANGE = re.compile(
    r"(?i)\b(?:moved|relocated|migrated|switched|ported|upgraded|changed|renamed|replaced|removed|dropped"
    r"|stopped|quit|gave up|left|sold|cancell?ed|raised|increased|reduced|lowered|took over|became)\b"
)
_WHEN = re.compile(
    r"(?i) (?:last (?:week|month|year|quarter|sprint)|yesterday|recently|in (?:20\d\d|v\d[\d.]*)"
    r"|(?:a few|\w+) (?:day|week|month|year)s? ago)(?=\.?$)"
)
_MOVED = re.compile(
    r"(?i)^(?:we|i|the team)(?: have|'ve| has)? (?:moved|migrated|switched|ported) (?!from |to |away |off )"
    r"([^,]{1,40}?)(?: from \S+)?(?: over)? to "
)
_FRONTED = re.compile(
    r"(?i)((?:in|on|for|at|by|during|before|after|when|whenever|if|unless) [^,]+), (.+?)\.?"
)


def topic_and_rest(text: str) -> tuple[list[str], str]:
    """In "Shop: ships on Mondays", all is said of Shop. In "Editor: vim", the label is the subject."""
    label = LABEL.match(text)
    if not label:
        return [], text
    rest, named = text[label.end() :], tokens(label[1])
    if _ASIDE.fullmatch(label[1].strip("*")):
        return [], rest
    is_sentence = LABEL.match(rest) or _LIST_MARK.match(rest) or (" " in rest and _has_verb(rest))
    return (named, rest) if is_sentence or len(named) > 5 else ([], text)


def clauses(text: str) -> list[str]:
    """Without the reasons given for them, with a leading condition last and a move told by its result."""
    found = []
    for sentence in sentences(_LIST_MARK.sub("", text)):
        plain = _REASON.sub("", sentence)
        if _CHANGE.search(plain):
            plain = _MOVED.sub(r"\1 uses ", _WHEN.sub("", plain))
        fronted = _FRONTED.fullmatch(plain)
        found += [f"{fronted[2]} {fronted[1][0].lower()}{fronted[1][1:]}"] if fronted else _split(plain)
    return found


def says_more(text: str) -> bool:
    """Than its clauses do: it gives a reason, or dates a change."""
    return bool(_REASON.search(text) or (_WHEN.search(text) and _CHANGE.search(text)))


def _split(sentence: str) -> list[str]:
    first, *rest = _JOINT.split(sentence)
    parts = [first]
    for joint, part in zip(rest[::2], rest[1::2], strict=True):
        words = tokens(part.lower())
        stands_alone = lexicon.is_command(words) and (words[0] != "never" or words[1] in lexicon.VERBS)
        if joint.startswith(";") or (
            (stands_alone or ("but" in joint and _has_verb(part))) and _has_verb(parts[-1])
        ):
            parts.append(part)
        else:
            parts[-1] += joint + part
    return parts


def _has_verb(text: str) -> bool:
    return find_predicate(tokens(text.lower())) is not None
