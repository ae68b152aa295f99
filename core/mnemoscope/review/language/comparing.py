"""Whether two facts disagree or say the same. When in doubt, they do neither."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from typing import Literal, NamedTuple

from mnemoscope.review.language import alternatives
from mnemoscope.review.language.claims import UNSPECIFIC, Claim, Term, claims_of
from mnemoscope.review.language.clauses import says_more
from mnemoscope.review.language.endings import Ending, endings_in, outdates
from mnemoscope.review.language.implications import implied_by
from mnemoscope.review.language.readings import Reading, family_of, phrase_of, readings_of
from mnemoscope.review.language.rivalry import are_rivals
from mnemoscope.text import normalised

DENIAL = "One of these denies what the other says."
RULED_OUT = "What follows from one of these rules out the other."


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
    implied: list[Claim]
    endings: list[Ending]


@lru_cache(maxsize=4096)
def meaning_of(text: str) -> Meaning:
    claims = claims_of(text)
    readings = [reading for claim in claims for reading in readings_of(claim)]
    is_whole = bool(claims) and not says_more(text)
    implied = [each for claim in claims for each in implied_by(claim)]
    endings = (
        endings_in(text) if any(claim.past or not claim.verb or claim.passive for claim in claims) else []
    )
    return Meaning(normalised(text).rstrip(".!"), claims, readings, is_whole, implied, endings)


def compare(first: Meaning, second: Meaning) -> Verdict | None:
    if first.wording == second.wording:
        return Verdict("duplicate", "These two are the same but for punctuation.")
    both_whole = first.is_whole and second.is_whole and len(first.claims) == len(second.claims)
    if both_whole and all(map(_say_the_same, first.claims, second.claims)):
        return Verdict("duplicate", "These two say the same in other words.")
    # A text that makes both claims itself ("Use X. Never use X for Y") has no quarrel with either.
    ours, theirs = _unshared(first, second), _unshared(second, first)
    reason = _clash_of_claims(ours, theirs) or _clash_of_values(
        [reading for reading in first.readings if any(reading.claim is claim for claim in ours)],
        [reading for reading in second.readings if any(reading.claim is claim for claim in theirs)],
    )
    reason = reason or _outdated(first, second) or _outdated(second, first)
    if not reason and (first.implied or second.implied):
        reason = _clash_of_claims(ours + first.implied, theirs + second.implied) and RULED_OUT
    return Verdict("contradiction", reason) if reason else None


def _outdated(news: Meaning, other: Meaning) -> str:
    for ending in () if other.endings else news.endings:
        if any(outdates(ending, claim) for claim in other.claims):
            return f"One of these says that {ending.written} is gone, and the other relies on it."
    return ""


def _unshared(meaning: Meaning, other: Meaning) -> list[Claim]:
    return [claim for claim in meaning.claims if not any(_say_the_same(claim, each) for each in other.claims)]


def _say_the_same(first: Claim, second: Claim) -> bool:
    if not _same_terms(first, second) or _roles_swapped(first, second):
        return False
    if any(
        wish.ought and not (fact.firm or fact.mode != "is") for wish, fact in permutations((first, second))
    ):
        return False
    manner = [
        (c.denied, c.hedged, c.past, c.mode == "need", c.mode == "may" and not c.denied)
        for c in (first, second)
    ]
    numbers = [[term.key for term in c.terms if term.key.startswith("number")] for c in (first, second)]
    return manner[0] == manner[1] and numbers[0] == numbers[1]


def _same_terms(first: Claim, second: Claim) -> bool:
    is_nested = first.keys <= second.keys or second.keys <= first.keys
    if not is_nested or not first.keys ^ second.keys <= UNSPECIFIC:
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
    """As in "Hugo loves Rita" and "Rita loves Hugo". Only "X is Y" may be turned around freely."""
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
            same_time = first.past == second.past or first.never or second.never
            if first.hedged or second.hedged or not same_time:
                continue
            if _react_differently(first, second):
                return "These give two reactions to one case."
            if first.denied != second.denied:
                if _denies(*((first, second) if first.denied else (second, first))):
                    return DENIAL
            elif "than" in first.keys == second.keys and not first.denied and _roles_swapped(first, second):
                return "These make the same comparison the other way round."
    return ""


def _react_differently(first: Claim, second: Claim) -> bool:
    """As in "skips empty rows" and "fails on empty rows"."""
    if not (first.reaction and second.reaction) or first.reaction == second.reaction:
        return False
    return case_of(first) == case_of(second) and len(case_of(first)) > 1


def case_of(claim: Claim) -> frozenset[str]:
    """What a claim with a reaction says, but for the reaction."""
    return frozenset(term.key for term in claim.terms if term.role != "verb" and term.word != "error")


def _denies(denial: Claim, claim: Claim) -> bool:
    if denial.mode == "need" and not (claim.mode == "need" or claim.firm):
        return False
    if _roles_swapped(denial, claim) or not denial.keys - UNSPECIFIC:
        return False
    if _same_terms(denial, claim):
        return True
    if denial.past and not denial.never:
        return False
    missing, added = _surplus(denial, claim.keys), _surplus(claim, denial.keys)
    if any(term.role != "subject" or term.key not in UNSPECIFIC for term in missing):
        return False
    if denial.verb == "use" and [term.word for term in added] in (["eat"], ["drink"], ["write"], ["wear"]):
        return True  # "avoids gluten", "eats gluten"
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
    head = phrase_of(claim, term)[-1]
    if term.written.endswith("ly") or not any(head is other for other in added):
        return True
    family = family_of(term)
    return (is_new_phrase and term.role != "object") or bool(
        term.quantity or (family and family[0] in alternatives.TIMES)
    )


def _clash_of_values(ours: list[Reading], theirs: list[Reading]) -> str:
    for first in ours:
        for second in theirs:
            if are_rivals(first, second):
                values = [
                    " ".join(term.written.rstrip("_") for term in each.value) for each in (first, second)
                ]
                return f"These give two values for one thing: {values[0]} and {values[1]}."
    return ""
