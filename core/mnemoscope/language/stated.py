"""Finding the lasting rules among what a user said to an agent. Most of it is one-off requests."""

import re
from typing import NamedTuple

from mnemoscope.language import lexicon
from mnemoscope.language.tokens import sentences


class StatedRule(NamedTuple):
    text: str
    """The rule alone, as it would be remembered."""
    sentence: str
    reason: str


_LONGEST_MESSAGE = 2000
"""Characters. People paste or generate what is longer."""
_LONGEST_RULE = 240
_LONGEST_WITH_PLAIN_RULES = 1200

_HINT = re.compile(
    r"always|never|now on|forward|future|next time|remember|prefer|mind\b|\bwe\b|\bour\b|\bnot\b"
    r"|n['’]t|dont|stop|instead|every|whenever|this (?:repo|project|codebase)|\bever\b|call me|must"
    r"|as a rule|in general"
)
_PASTED = re.compile(
    r"```.*?(?:```|\Z)|^(?:[ \t]*>|    |\t)[^\n]*|\"[^\"]{40,}\"|“[^”]{40,}”", re.DOTALL | re.MULTILINE
)
_DOCUMENT = re.compile(r"^(?:#{1,4} |\|.*\||<[a-z_-]+>|You are (?:an?|the) )", re.MULTILINE)
_HANDS_OVER = re.compile(
    r"\b(?:says?|said|wrote|reads|following|below|here(?: is|['’]s)|translate|summari[sz]e|proofread"
    r"|(?:this|the) (?:text|error|output|log|email|article|comment|review|message))\b[^:\n]{0,60}:",
    re.IGNORECASE,
)
_OPENING = re.compile(
    r"(?:(?:[-*•]|\d\.) |(?:ok(?:ay)?|also|and|but|so|oh|btw|by the way|please|hey|yes|thanks"
    r"|great|good|fyi|note|important|one more thing)\b[,:!]? )+",
    re.IGNORECASE,
)
_CORRECTS = re.compile(
    r"(?:(?:no|nope|wrong|again)[,:!] |(?:actually|to be clear|correction|that['’]s wrong|as i said"
    r"|i (?:already )?told you(?: before)?)[,:!]? )+",
    re.IGNORECASE,
)
_FOR_GOOD = r"from now on|going forward|in (?:the )?future|next time|as a rule|in general"
_LASTING = re.compile(
    rf"^(?:{_FOR_GOOD}|for future reference|(?:please )?remember(?: that|:|,)|keep in mind(?: that)?)[,:]? "
    r"|,? (?:keep|bear) that in mind(?=\W*$)"
    r"|,? (?:from now on|going forward)\b",
    re.IGNORECASE,
)
_OCCASION = re.compile(r"next time (?:you|we|i) [^,]+, ", re.IGNORECASE)
_HABIT = re.compile(
    r"(?:(?:you|we) (?:should|must|need to|have to) |make sure (?:to|you) |remember to |i want you to )?"
    r"(?:always|never(?! mind)(?:,? ever)?)\b "
    r"(?!\w+(?:ed|(?<!br)(?<!th)ing|[^su]s)\b|seen|been|heard|had|got\b|(?:the|an?|this|that)\b)"
    r"|we (?:always|never) (?!\w+ed\b|had|got|did|saw|.*\bso (?:the|it)\b)"
    r"|(?:do not|don['’]?t) (?:ever\b|.*\bever\W*$)"
    r"|(?:whenever|every time) you\b(?!.*\b(?:gets?|fails|breaks|crashes)\b)"
    r"|(?:do not|don['’]?t|stop) \w+ .*\b"
    r"(?:(?:in|to) (?:commits|commit messages|PRs)|every (?:time|line))\W*$"
    r"|all new \w+ (?:must|should)\b|i (?:do not|don['’]?t|never) want you to .* without\b"
    r"|[\w./ -]{3,40} (?:should|must) (?:always|never)\b",
    re.IGNORECASE,
)
_PREFERENCE = re.compile(
    r"(?:i|we) (?:always |generally |usually |really |strongly )?prefer\b"
    r"(?! (?:the (?:\w+ )?(?:one|option|approach|version|first|second|former|latter)|option|yours?)\b)"
    r"(?! #?(?:\d+|\w)\W*$)"  # one of the agent's options
    r"|i (?:always|never) want\b|call me (?-i:[A-Z])\w+\W*$",
    re.IGNORECASE,
)
_CONVENTION = re.compile(
    r"(?:we|this (?:repo|project|codebase)) (?:only |do not |don['’]?t |does not |doesn['’]t )?uses? "
    r"|our (?:convention|policy|rule|standard) is\b",
    re.IGNORECASE,
)
_SETS_APART = re.compile(r"\b(?:not|here|only|our|this)\b|n['’]t", re.IGNORECASE)
_FORECAST = re.compile(r"(?:if|when) we\b|(?:we|i)(?:['’]ll| will| may| can)\b", re.IGNORECASE)
_HERE = re.compile(
    r"\b(?:in|for) (?:(?:this|our) (?:repo|repository|project|codebase|team)"
    r"|all (?:of )?(?:my|our) \w+)\b,? ?",
    re.IGNORECASE,
)
_CHOICE = re.compile(
    r"(?:do not|don['’]?t|stop) us(?:e|ing)\b|stop \w+ing\b|use .*(?:, not| not|instead of|rather than) ",
    re.IGNORECASE,
)
_ADVICE = re.compile(r"(?:use|avoid|prefer) ", re.IGNORECASE)
_LEANS = re.compile(r"^(?:instead|otherwise)\b(?! of).{0,200}[^?]$|^.{0,200}\binstead[.!]?$", re.IGNORECASE)
_ONE_OFF = re.compile(
    r"\b(?:for now|this time|right now|today|yet|just this|for the moment|maybe|might|could|would"
    r"|the other|probably|i think|i guess|wonder\w*)\b"
    r"|\b(?:this|these|those)\b(?! (?:repo|repository|project|codebase|team))|\b(?:that|it)\W*$"
    r"|^\W*(?:\w+\W+){0,3}(?:it|that|them)\b",
    re.IGNORECASE,
)


def rules_stated_in(message: str) -> list[StatedRule]:
    if len(message) > _LONGEST_MESSAGE or not _HINT.search(message.lower()):
        return []
    own = _PASTED.sub("\n", message)
    if foreign := _HANDS_OVER.search(own) or _DOCUMENT.search(own):
        own = own[: foreign.start()]
    is_brief = len(own) <= _LONGEST_WITH_PLAIN_RULES
    found = (_rule_in_thought(thought, is_brief) for thought in _thoughts(own))
    return [rule for rule in found if rule]


def _thoughts(text: str) -> list[list[str]]:
    """Sentences, each with any that lean on it. People often go on in lower case after a stop."""
    thoughts: list[list[str]] = []
    for sentence in (part for each in sentences(text) for part in re.split(r"(?<=[a-z]{3}[.!?]) +", each)):
        if thoughts and _LEANS.search(sentence):
            thoughts[-1].append(sentence)
        else:
            thoughts.append([sentence])
    return thoughts


def _rule_in_thought(thought: list[str], is_brief: bool) -> StatedRule | None:
    first, *leaning = thought
    whole = " ".join(thought)
    if rule := _rule_in(first, is_brief):
        return StatedRule(" ".join([rule.text, *leaning]), whole, rule.reason)
    # "Don't edit the client. Always run the generator instead."
    rule = _rule_in(leaning[0], is_brief) if leaning and not _ONE_OFF.search(first) else None
    return rule and StatedRule(_without(_CORRECTS, whole), whole, rule.reason)


def _rule_in(sentence: str, is_brief: bool) -> StatedRule | None:
    if "?" in sentence or len(sentence) > _LONGEST_RULE or sentence.endswith(":"):
        return None
    text = _without(_OPENING, sentence)
    corrects = bool(_CORRECTS.match(text))
    text = _without(_OPENING, _without(_CORRECTS, text))
    lasting = bool(_LASTING.search(text))
    # In "next time you commit, sign it", the opening is a part of the rule.
    text = text if _OCCASION.match(text) else _without(_OPENING, _LASTING.sub("", text)).strip()
    if len(text.split()) < 2 or _ONE_OFF.search(text):
        return None
    reason = _reason(text, lasting, corrects, is_brief)
    is_word = _starts_with_common_word(text)
    return StatedRule(text[0].upper() + text[1:] if is_word else text, sentence, reason) if reason else None


def _reason(text: str, lasting: bool, corrects: bool, is_brief: bool) -> str:
    bare = _HERE.sub("", text)
    if lasting and not _FORECAST.match(bare):
        return "You said that this should hold from then on."
    if not is_brief:
        return ""
    if _HABIT.match(bare):
        return "You stated this as a standing rule."
    if _PREFERENCE.match(bare):
        return "You stated this as a preference."
    is_choice, is_convention = _CHOICE.match(bare), _CONVENTION.match(bare)
    if corrects and (is_choice or is_convention):
        return "You corrected the agent with this."
    is_for_project = bare != text and (is_choice or is_convention or _ADVICE.match(bare))
    if is_for_project or (is_convention and _SETS_APART.search(text)):
        return "You stated this as a convention of the project."
    return ""


def _starts_with_common_word(text: str) -> bool:
    """A name such as pnpm keeps its case."""
    word = text.partition(" ")[0].rstrip(",")
    small = lexicon.DETERMINERS | lexicon.FILLERS | lexicon.PREPOSITIONS | lexicon.SUBORDINATORS
    return word in small or word in ("i", "never", "do", "don't", "no") or bool(lexicon.verb_of(word))


def _without(opening: re.Pattern[str], text: str) -> str:
    found = opening.match(text)
    return text[found.end() :] if found else text
