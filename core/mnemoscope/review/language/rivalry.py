"""Whether two readings answer one question, and with values that rule each other out."""

from mnemoscope.review.language import alternatives, lexicon, meanings
from mnemoscope.review.language.claims import UNSPECIFIC, Term
from mnemoscope.review.language.quantities import differ
from mnemoscope.review.language.readings import OPEN, Reading, family_of, names_a_property, phrase_of

_OPTIONAL = meanings.UNSPECIFIC | {"only", "default", "file", "instance", "favorite", "prefer"}
_AIMS = {"target", "budget", "threshold", "plan", "manager", "lead", "owner", "spouse", "partner", "boss"}
_MANNERS = {"data format", "encoding", "time zone", "web protocol", "password hash"}
_PLACES_TO_KEEP = {"database", "cache", "cloud", "storage"}


def are_rivals(first: Reading, second: Reading) -> bool:
    return first.sort == second.sort and _same_question(first, second) and _exclusive(first, second)


def core_of(reading: Reading) -> frozenset[str]:
    """Its question without the words that another wording of it may lack."""
    asked = (term for term in reading.claim.terms if term.key in reading.question)
    return frozenset(term.key for term in asked if not _adds_nothing(reading, term))


def _same_question(first: Reading, second: Reading) -> bool:
    if (first.claim.past, first.claim.denied) != (second.claim.past, second.claim.denied):
        return False
    needs_a_subject = first.sort in (OPEN, "number")
    if first.question == second.question:
        return bool(first.question) or not needs_a_subject
    shared = first.question & second.question
    if needs_a_subject and not shared - UNSPECIFIC and not (shared and _kindred_verbs(first, second)):
        return False
    sides = [
        (reading, [term for term in reading.claim.terms if term.key in reading.question - shared])
        for reading in (first, second)
    ]
    if not all(len(added) <= 3 and all(_adds_nothing(each, term) for term in added) for each, added in sides):
        return False
    # Each wording may leave words out, but "size" for "count" or "cost" for "last" is another question.
    in_both = {_part(term) for term in sides[0][1]} & {_part(term) for term in sides[1][1]}
    return not in_both & {"subject", "noun"} and ("verb" not in in_both or _kindred_verbs(first, second))


def _part(term: Term) -> str:
    if term.role == "verb":
        return "verb"
    return "subject" if term.key in UNSPECIFIC else "optional" if term.word in _OPTIONAL else "noun"


def _kindred_verbs(first: Reading, second: Reading) -> bool:
    return any({first.claim.verb, second.claim.verb} <= group for group in meanings.KINDRED_VERBS)


def _adds_nothing(reading: Reading, term: Term) -> bool:
    """Whether a word that only one wording has leaves the question as it is."""
    value = reading.value[0]
    if term.role == "topic" or term.word == "minimum" or term.key == term.preposition:
        if term.word == "from":  # "is served from" says where, and "is from" does not
            return term.phrase == value.phrase and reading.claim.verb != "be"
        return term.word == "after" and reading.sort == "duration"
    if term.role == "verb":
        is_kindred = any(term.word in group for group in meanings.KINDRED_VERBS)
        return is_kindred or (reading.sort != OPEN and reading.claim.passive and not value.quantity)
    if term.word in reading.sort.split() and not value.quantity:  # "the cloud is AWS"
        return True
    if term.word in _OPTIONAL or (term.word in meanings.MEASURES and value.quantity is not None):
        return True
    if term.role == "subject":
        is_head = term is phrase_of(reading.claim, term)[-1]
        return (
            is_head
            and term.word not in _AIMS
            and term.word in (meanings.SORTS if reading.sort == OPEN else meanings.ATTRIBUTES)
        )
    if term.quantity:
        return term.phrase == value.phrase or (term.quantity.dimension, reading.sort) == ("period", "time")
    describes_value = value.quantity is None or reading.sort == "time" or term.word in meanings.ATTRIBUTES
    return term.phrase == value.phrase and describes_value


def _exclusive(first: Reading, second: Reading) -> bool:
    ours, theirs = first.value, second.value
    if ours[0].quantity and theirs[0].quantity:
        return differ(ours[0].quantity, theirs[0].quantity)
    if first.sort != OPEN:
        return not _members(ours) & _members(theirs)
    keys = [{term.key for term in value} for value in (ours, theirs)]
    shared = keys[0] & keys[1]
    members = [_members([term for term in value if term.key not in shared]) for value in (ours, theirs)]
    if keys[0] <= keys[1] or keys[1] <= keys[0] or members[0] & members[1]:
        return False
    is_numbered = shared or ours[0].quantity or theirs[0].quantity
    if is_numbered and any(term.quantity for term in ours + theirs if term.key not in shared):
        return False
    return _of_one_kind(first, second, *({family for family, _ in each} for each in members))


def _members(value: list[Term]) -> set[tuple[str, str]]:
    return {family for term in value if (family := family_of(term))}


def _of_one_kind(first: Reading, second: Reading, our_families: set[str], their_families: set[str]) -> bool:
    """Lisbon does not rule out Portugal, nor does "stored in Redis" rule out "stored in JSON"."""
    ours, theirs, families = first.value, second.value, our_families | their_families
    if (our_families ^ their_families) & (
        alternatives.REGIONS | {"language"}
    ) or families & alternatives.TIMES:
        return False
    verbs = {first.claim.verb, second.claim.verb}
    if _stand_apart(ours[0], theirs[0], verbs):
        return False
    if verbs == {"prefer"} and families:  # "small PRs" may be "focused PRs"
        return bool(our_families & their_families)
    if any(_gives_a_property(reading) for reading in (first, second)):
        return True
    if verbs == {"be"} and (families or bool(ours[0].preposition) != bool(theirs[0].preposition)):
        both_named = not families and all(term.is_name for term in ours + theirs)
        return both_named or bool(our_families & their_families)
    if families & alternatives.PLATFORMS and ours[0].role == "adjunct":  # things run on several
        return False
    if our_families and their_families:
        says_how = families & _MANNERS or verbs & {"build", "write", "use"}
        return bool(our_families & their_families) or families <= _PLACES_TO_KEEP or not says_how
    is_named = [any(term.is_name for term in value) for value in (ours, theirs)]
    if "use" in verbs and (len(ours) > 1) != (len(theirs) > 1) and not all(is_named):
        return False
    if "use" in verbs or "subject" in (ours[0].role, theirs[0].role) or ours[-1].key == theirs[-1].key:
        return True
    if ours[0].preposition == theirs[0].preposition == "as":
        return True
    if families:
        return "build" not in verbs
    return is_named[0] == is_named[1]


def _gives_a_property(reading: Reading) -> bool:
    claim = reading.claim
    named = claim.having("object" if reading.value[0].role == "subject" else "subject")
    return claim.verb == "be" and not reading.value[0].preposition and names_a_property(named)


def _stand_apart(ours: Term, theirs: Term, verbs: set[str]) -> bool:
    """Written by someone and in something; living in a flat and in Porto; running in Oslo and on Nomad."""
    if not (ours.preposition and theirs.preposition):
        return False
    if verbs == {"run"} and ours.preposition != theirs.preposition:
        return True
    is_any = [term.determiner in lexicon.INDEFINITE for term in (ours, theirs)]
    return (ours.preposition == "by") != (theirs.preposition == "by") or is_any[0] != is_any[1]
