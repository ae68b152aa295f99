"""What follows from a claim by common knowledge: whoever has a dog has a pet, and a vegan eats no meat."""

from mnemoscope.review.language.claims import Claim, claims_of
from mnemoscope.review.language.lexicon import aliases, words

_KIND_OF = aliases("""
    meat/steak/beef/pork/chicken/bacon/lamb/ham/sausage/burger fish/salmon/tuna/seafood/shrimp
    dairy/cheese/milk/butter/yogurt alcohol/wine/beer/whisky/whiskey/vodka/cocktail caffeine/coffee/espresso
    pet/dog/cat/puppy/kitten/rabbit/hamster/parrot child/son/daughter/baby sibling/brother/sister
""")
_VERB_FOR = {"alcohol": "drink", "caffeine": "drink", "pet": "have", "child": "have", "sibling": "have"}
_ABSTAINS = {
    "vegan": ("eat meat", "eat fish", "eat dairy"),
    "vegetarian": ("eat meat", "eat fish"),
    "pescatarian": ("eat meat",),
    "teetotal": ("drink alcohol",),
    "sober": ("drink alcohol",),
}
_SUBSTITUTES = words("vegan vegetarian veggie plant-based oat soy almond peanut decaf alcohol-free")


def implied_by(claim: Claim) -> list[Claim]:
    subject = claim.having("subject")
    if claim.denied or claim.hedged or claim.past or not subject:
        return []
    objects = [term.word for term in claim.having("object")]
    if claim.verb == "be":
        predicates = [f"does not {habit}" for word in objects[-1:] for habit in _ABSTAINS.get(word, ())]
    elif _SUBSTITUTES.isdisjoint(objects):
        predicates = [each for word in objects if (each := _in_general(claim.verb, word))]
    else:
        return []
    who = " ".join(term.written for term in claim.having("topic", "subject"))
    return [each for predicate in predicates for each in claims_of(f"{who} {predicate}")]


def _in_general(verb: str, thing: str) -> str:
    kind = _KIND_OF.get(thing)
    if not kind:
        return ""
    usual = _VERB_FOR.get(kind, "eat")
    partakes = verb in ("have", "own") if usual == "have" else verb in ("eat", "drink", "like")
    return f"does {usual} {kind}" if partakes else ""
