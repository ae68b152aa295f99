"""Whether two facts disagree or say the same. When in doubt, they do neither."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from mnemoscope.review.language import alternatives, meanings
from mnemoscope.review.language.claims import Claim, Term, claims_of, gives_a_reason
from mnemoscope.review.language.quantities import differ
from mnemoscope.review.language.readings import OPEN, Reading, family_of, phrase_of, readings_of
from mnemoscope.review.language.tokens import stem
from mnemoscope.text import normalised

DENIAL = "One of these denies what the other says."
UNSPECIFIC = frozenset(map(stem, meanings.UNSPECIFIC))
_OPTIONAL_WORDS = meanings.UNSPECIFIC | {"only", "default", "file"}
_MEASURED = frozenset(
    {"limit", "rate", "size", "length", "version", "number", "count", "total", "time", "date"}
)
_BOUNDS = frozenset({"minimum", "maximum"})


class Verdict(NamedTuple):
    kind: Literal["contradiction", "duplicate"]
    reason: str


@dataclass(frozen=True, slots=True)
class Meaning:
    wording: str
    """The text, case, spacing and a final stop aside."""
    claims: list[Claim]
    readings: list[Reading]
    is_whole: bool
    """Whether the claims cover all that the text says."""


@lru_cache(maxsize=4096)
def meaning_of(text: str) -> Meaning:
    claims = claims_of(text)
    readings = [reading for claim in claims for reading in readings_of(claim)]
    return Meaning(normalised(text).rstrip(".!"), claims, readings, bool(claims) and not gives_a_reason(text))


def compare(first: Meaning, second: Meaning) -> Verdict | None:
    if first.wording == second.wording:
        return Verdict("duplicate", "These two are the same but for punctuation.")
    both_whole = first.is_whole and second.is_whole and len(first.claims) == len(second.claims)
    if both_whole and all(map(_say_the_same, first.claims, second.claims)):
        return Verdict("duplicate", "These two say the same in other words.")
    # A text that makes both claims itself ("Use X. Never use X for Y") has no quarrel with either.
    ours = [claim for claim in first.claims if not any(_say_the_same(claim, each) for each in second.claims)]
    theirs = [
        claim for claim in second.claims if not any(_say_the_same(claim, each) for each in first.claims)
    ]
    reason = _clash_of_claims(ours, theirs) or _clash_of_values(
        [reading for reading in first.readings if any(reading.claim is claim for claim in ours)],
        [reading for reading in second.readings if any(reading.claim is claim for claim in theirs)],
    )
    return Verdict("contradiction", reason) if reason else None


def core_of(reading: Reading) -> frozenset[str]:
    """Its question without the words that another wording of it may lack."""
    asked = (term for term in reading.claim.terms if term.key in reading.question)
    return frozenset(term.key for term in asked if not _adds_nothing(reading, term))


def _say_the_same(first: Claim, second: Claim) -> bool:
    if not _same_terms(first, second) or _roles_swapped(first, second):
        return False
    manner = [
        (c.denied, c.hedged, c.past, c.mode == "need", c.mode == "may" and not c.denied)
        for c in (first, second)
    ]
    numbers = [[term.key for term in c.terms if term.key.startswith("number")] for c in (first, second)]
    return manner[0] == manner[1] and numbers[0] == numbers[1]


def _same_terms(first: Claim, second: Claim) -> bool:
    if first.keys - UNSPECIFIC != second.keys - UNSPECIFIC or (
        first.keys - second.keys and second.keys - first.keys
    ):
        return False
    if any(term.role != "subject" for term in _surplus(first, second.keys) + _surplus(second, first.keys)):
        return False
    subjects = [{term.key for term in claim.having("subject")} for claim in (first, second)]
    is_and_has = {first.verb, second.verb} == {"be", "have"} and subjects[0] == subjects[1]
    return not is_and_has or not all(term.determiner for c in (first, second) for term in c.having("object"))


def _surplus(claim: Claim, others: frozenset[str]) -> list[Term]:
    return [term for term in claim.terms if term.key not in others]


def _places(claim: Claim) -> dict[str, str]:
    def place(term: Term) -> str:
        if claim.passive and (term.role == "subject" or term.preposition == "by"):
            return "object" if term.role == "subject" else "subject"
        return term.preposition or term.role

    return {term.key: place(term) for term in claim.terms if term.key != term.preposition}


def _roles_swapped(first: Claim, second: Claim) -> bool:
    """ "Hugo loves Rita" has the terms of "Rita loves Hugo". "X is Y" may be turned around freely."""
    ours, theirs = _places(first), _places(second)
    moves = {(place, theirs[key]) for key, place in ours.items() if theirs.get(key, place) != place}
    if not any((to, origin) in moves for origin, to in moves):
        return False
    stayed = any(place == theirs.get(key) == "subject" for key, place in ours.items())
    return (
        stayed or not first.verb == second.verb == "be" or "than" in first.keys or not first.having("object")
    )


def _clash_of_claims(ours: list[Claim], theirs: list[Claim]) -> str:
    for first in ours:
        for second in theirs:
            if first.hedged or second.hedged or first.past != second.past:
                continue
            if first.denied != second.denied:
                if _denies(*((first, second) if first.denied else (second, first))):
                    return DENIAL
            elif "than" in first.keys == second.keys and not first.denied and _roles_swapped(first, second):
                return "These make the same comparison the other way round."
    return ""


def _denies(denial: Claim, claim: Claim) -> bool:
    if denial.mode == "need" and not (claim.mode == "need" or claim.firm):
        return False
    if _roles_swapped(denial, claim) or not denial.keys - UNSPECIFIC:
        return False
    if _same_terms(denial, claim):
        return True
    missing, added = _surplus(denial, claim.keys), _surplus(claim, denial.keys)
    if any(term.role != "subject" or term.key not in UNSPECIFIC for term in missing):
        return False
    # A general denial covers each particular case: "never deploys", "deploys on Fridays".
    shared = len(denial.keys & claim.keys) + (denial.verb == claim.verb == "use")
    same_verb = denial.verb == claim.verb or claim.verb == "use"
    return (
        same_verb
        and shared >= 2
        and len(added) <= 3
        and all(_only_narrows(claim, term, added) for term in added)
    )


def _only_narrows(claim: Claim, term: Term, added: list[Term]) -> bool:
    if term.role == "subject":
        return term.key in UNSPECIFIC
    if term.word in ("only", "except", "unless") or term.role in ("topic", "verb", "condition"):
        return False
    is_new_phrase = all(any(each is other for other in added) for each in phrase_of(claim, term))
    family = family_of(term)
    return is_new_phrase or bool(term.quantity or (family and family[0] in alternatives.TIMES))


def _clash_of_values(ours: list[Reading], theirs: list[Reading]) -> str:
    for first in ours:
        for second in theirs:
            if first.sort == second.sort and _same_question(first, second) and _exclusive(first, second):
                values = [
                    " ".join(term.written.rstrip("_") for term in each.value) for each in (first, second)
                ]
                return f"These give two values for one thing: {values[0]} and {values[1]}."
    return ""


def _same_question(first: Reading, second: Reading) -> bool:
    if first.claim.past != second.claim.past:
        return False
    if first.question == second.question:
        return bool(first.question) or first.sort not in (OPEN, "number")
    if not (first.question & second.question) - UNSPECIFIC and first.sort in (OPEN, "number"):
        return False
    ours, theirs = _only_in(first, second), _only_in(second, first)
    if ours and theirs:
        return False
    wordier, added = (first, ours) if ours else (second, theirs)
    return len(added) <= 3 and all(_adds_nothing(wordier, term) for term in added)


def _only_in(reading: Reading, other: Reading) -> list[Term]:
    added = reading.question - other.question
    return [term for term in reading.claim.terms if term.key in added]


def _adds_nothing(reading: Reading, term: Term) -> bool:
    """Whether a word that only one wording has leaves the question as it is."""
    if term.role == "topic" or term.word in _BOUNDS:
        return term.word == "maximum" and "limit" in reading.question
    if term.role == "verb" or term.word in _OPTIONAL_WORDS or term.word in _MEASURED:
        return True
    if term.role == "subject":
        return (
            term.word in meanings.ATTRIBUTES
            and term is phrase_of(reading.claim, term)[-1]
            and reading.sort != OPEN
        )
    value = reading.value[0]
    if term.quantity:
        return term.phrase == value.phrase or (term.quantity.dimension, reading.sort) == ("period", "time")
    return term.phrase == value.phrase and (
        value.quantity is None or reading.sort == "time" or term.word in meanings.ATTRIBUTES
    )


def _exclusive(first: Reading, second: Reading) -> bool:
    ours, theirs = first.value, second.value
    if ours[0].quantity and theirs[0].quantity:
        return differ(ours[0].quantity, theirs[0].quantity)
    families = [{family for term in value if (family := family_of(term))} for value in (ours, theirs)]
    if first.sort != OPEN:
        return not {each for each in families[0] & families[1] if each[0] == first.sort}
    keys = [{term.key for term in value} for value in (ours, theirs)]
    if keys[0] <= keys[1] or keys[1] <= keys[0] or families[0] & families[1]:
        return False
    if any(term.quantity for term in ours + theirs if term.key not in keys[0] & keys[1]):
        return False
    sorts = [{family for family, _ in each} for each in families]
    if (sorts[0] ^ sorts[1]) & (alternatives.REGIONS | alternatives.TIMES):  # Lisbon is in Portugal
        return False
    if first.claim.verb == "be" and not ours[0].preposition and not theirs[0].preposition:
        return True
    if (
        ours[0].role == "subject"
        or theirs[0].role == "subject"
        or "use" in (first.claim.verb, second.claim.verb)
    ):
        return True
    if sorts[0] and sorts[1]:  # stored in Redis, and stored as JSON
        return bool(sorts[0] & sorts[1]) or sorts[0] | sorts[1] <= {"database", "cache", "cloud"}
    return any(term.is_name for term in ours) == any(term.is_name for term in theirs) or bool(
        sorts[0] | sorts[1]
    )
