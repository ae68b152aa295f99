"""Facts that report the end of something, and the older facts that still rely on it."""

import re
from typing import NamedTuple

from mnemoscope.review.language import lexicon
from mnemoscope.review.language.claims import UNSPECIFIC, Claim, Term
from mnemoscope.review.language.clauses import clauses, topic_and_rest
from mnemoscope.review.language.tokens import WAS, lemma, stem, tokens


class Ending(NamedTuple):
    """In "We moved billing from MySQL to Postgres", MySQL is gone, from billing, and Postgres succeeds it."""

    written: str
    gone: list[str]
    setting: frozenset[str]
    successor: frozenset[str]


_NAME = r"[^,;:]{1,50}?"
_WHO = rf"(?:(?P<who>{_NAME}) )??(?:(?:has|have|just|recently|finally) )*"
_GONE, _NEW = rf"(?P<gone>{_NAME})", rf"(?P<new>{_NAME})"
_WAS = rf"(?:{WAS}|got)"
_REST = r"(?: (?:for|from|as) (?P<purpose>[^,;:]{1,50}?))?\.?"
_HINT = re.compile(r"ed\b|\b(?:left|quit|sold|rid|broke|gave)\b")
_ENDINGS = [
    re.compile(pattern + _REST, re.IGNORECASE)
    for pattern in (
        rf"{_WHO}(?:{_WAS} )?(?:moved|switched|migrated|changed|ported|renamed)"
        rf"(?: (?P<what>{_NAME}))??(?: away)? (?:from|off) {_GONE}(?: to {_NEW})?",
        rf"{_GONE} {_WAS} (?:replaced|superseded) (?:by|with) {_NEW}",
        rf"{_GONE} {_WAS} (?:removed|dropped|retired|discontinued|decommissioned|cancell?ed|abandoned|sold)",
        rf"{_WHO}(?:replaced|swapped) {_GONE} (?:with|by|for) {_NEW}",
        rf"{_WHO}(?:dropped|ditched|abandoned|removed|uninstalled|retired|cancell?ed|sold|left|quit|gave up"
        rf"|got rid of|broke up with|divorced|resigned from|stopped using) {_GONE}(?: in favou?r of {_NEW})?",
    )
]
_SMALL_WORDS = lexicon.DETERMINERS | lexicon.PREPOSITIONS | lexicon.FILLERS | {"'s"}
_DOUBTS = lexicon.NEGATORS | lexicon.HEDGES | lexicon.SUBORDINATORS | lexicon.AUXILIARIES
_OUTLASTING = lexicon.words("like know want recommend remember visit prefer be:from")
"""Verbs that stay true of a thing that one has given up."""
_IN_USE = lexicon.words("use support enable need install schedule")


def endings_in(text: str) -> list[Ending]:
    if not _HINT.search(text):
        return []
    topic, rest = topic_and_rest(text.strip())
    return [each for clause in clauses(rest) if (each := _ending_in(clause, topic))]


def _ending_in(clause: str, topic: list[str]) -> Ending | None:
    found = next(filter(None, (pattern.fullmatch(clause) for pattern in _ENDINGS)), None)
    if not found:
        return None
    parts = {name: [word.lower() for word in tokens(part or "")] for name, part in found.groupdict().items()}
    if any(_DOUBTS.intersection(words) for words in parts.values()):
        return None
    gone = _keys(parts["gone"])
    if not set(gone) - UNSPECIFIC or parts["gone"][0] in lexicon.INDEFINITE:  # "a bike" is one of several
        return None
    setting = _keys([word for name in ("who", "what", "purpose") for word in parts.get(name, ())])
    setting += _keys([word.lower() for word in topic])
    return Ending(
        found["gone"], gone, frozenset(setting) - UNSPECIFIC, frozenset(_keys(parts.get("new", [])))
    )


def _keys(words: list[str]) -> list[str]:
    plain = [word for word in words if word not in _SMALL_WORDS]
    return [f"number {word}" if word.replace(".", "").isdecimal() else stem(lemma(word)) for word in plain]


def relied_on(claim: Claim) -> list[Term]:
    """The things that must still be there for the claim to hold."""
    if claim.denied or claim.past or claim.hedged or claim.verb in _OUTLASTING:
        return []
    if (claim.verb in _IN_USE and claim.passive) or any(t.word == "support" for t in claim.having("object")):
        return claim.having("subject", "object", "adjunct")
    return [
        term
        for term in claim.having("object", "adjunct")
        if not term.quantity and f"{claim.verb}:{term.preposition}" not in _OUTLASTING
    ]


def outdates(ending: Ending, claim: Claim) -> bool:
    if (
        not claim.keys >= {*ending.gone, *ending.setting}
        or (ending.successor - {*ending.gone} - UNSPECIFIC) & claim.keys
    ):
        return False
    return any(term.key in ending.gone for term in relied_on(claim))
