"""Signs that a stored fact is a fragment, or was only true for a moment."""

import re
from typing import NamedTuple

from mnemoscope.language import lexicon
from mnemoscope.language.comparing import DENIAL, compare, meaning_of
from mnemoscope.language.predicate import find_predicate
from mnemoscope.text import words


class Flaw(NamedTuple):
    reason: str
    harm: float
    suggestion: str = ""
    """A wording that would mend it, drawn from its source sentence."""


_PASSING = Flaw("This describes a moment, and will soon be untrue.", 1)
_SHORT = 300
_UNSPACED_SCRIPT = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af]"  # slow to compile
_NEGATION = r"\b(?:do not|don['’]t|never|not|no|avoid(?:ing)?|without|stop|dislikes?|hates?|refrain from)\b"
_HAS_NEGATION = re.compile(_NEGATION + r"|n['’]t\b", re.IGNORECASE)
_NEGATION_BEFORE = re.compile(
    rf"(?:{_NEGATION}|\w+n['’]t)(?: (?:ever|to|use|using|make|making|do|add|want|like|any|the|a|an))* $",
    re.IGNORECASE,
)
_CLAUSE_START = re.compile(r".*(?:[.:;,!?] | (?:and|but|so) |^)(?:please )?", re.IGNORECASE)
_NEVER_LAST = words("the an and or but because whose than its their your our my whether unless if")
_LEFT_OPEN = re.compile(
    r"(?:\b(?:and (?:then|also)|because (?:it|they|we|he|she)|(?:should|must|will) be"
    r"|when|whenever|until|while)"
    r"|, (?:which|who|where|so)|(?:\bthe|'s) (?:new|favou?rite|main|following|preferred)"
    r"|\b(?:if|when|that|because) (?:the|a|an) \w+ (?:is|are|should|must|will))$"
)
_MEANT_TO_END = re.compile(r"\b(?:what|how|as|know|knows|ask|asks|say|says|a while)\b")
_DANGLING = words("""
    a of to with for from into by at via without between is are was were must should will has
""")
_STRANDS = re.compile(
    r"\b(?:what|who|whom|which|where|how|that|as|when|whatever|wherever|if|unless|you|they|it|we|i)\b"
    r"|\bto \w+(?: \w+)? \w+$|(?:ed|ing|have|want|need)s? (?!is$|are$)\w+$"
)
_HALF_A_CLAUSE = re.compile(r"\b(?:when|if|unless|because|whenever) (?:the|a|an) (?:[a-z]+(?<!s)(?<!ed))$")
_WANTS_MORE = re.compile(
    r"\b(?:(?:depends?|relies|listens?|runs|based|hosted|deployed|focus\w*) on"
    r"|(?:stored|located|written|lives) in"
    r"|(?:needs|wants|has|tries|is going|is able) to|(?:folder|file|function|variable) (?:called|named)"
    r"|^(?:the )?user (?:wants|needs|likes|uses|said)"
    r"|requires|prefers|contains|includes|such as|as well as|rather than|always|very"
    r"|(?:sure|so|said|says|means|ensures?|mentioned|noted|requires?) that)$"
)
_RELATIVE = re.compile(r"\b(?:what|whatever|who|which\w*|that|as|if|when|the \w+ (?:it|she|he|the \w+))\b")
_STARTS_MIDWAY = re.compile(r"(?:and|but|or|which|because|than) ")
_QUOTED_CODE = re.compile(r"`[^`]*`|\"[^\"]*\"|[:;]-?\(")
_MOMENT = re.compile(
    r"\b(?:right now|at the moment|just now|as we speak|(?:in|for|during) this (?:session|chat|conversation)"
    r"|(?:a|\d+|a few) (?:moments?|seconds?|minutes?) ago|(?:is|am|are|['’]m) about to)\b"
    r"|\b(?:currently|still|now) (?:failing|waiting|debugging|investigating|editing|trying|down|broken|red"
    r"|compiling|loading|downloading|installing|rebuilding|in progress|stuck|fixing|viewing|looking at"
    r"|(?:running|building)(?=\W*$| (?:the )?(?:\w+ )?(?:tests|suite|build|migration)))\b"
    r"|\b(?:is|am|are) (?:waiting for|(?:tired|hungry)(?! of| for)|on (?:a call|lunch))\b"
    r"|\b(?:is|are) (?:restarting|rebooting|compiling|loading|deploying)\W*$"
    r"|\b(?:build|job|tests|script|migration|pipeline) (?:is|are) running\W*$"
    r"|\b(?:is|are) (?:\w+ ){1,3}(?:today|tonight|this (?:morning|afternoon|evening))\W*$"
    r"|^(?:the )?(?:assistant|agent) is (?:now )?(?:searching|reading|checking|looking|thinking)\b"
    r"|^(?:running|checking|reading|searching|looking at|testing) (?:\w+ ){1,4}now\W*$"
    r"|^(?:waiting for|let me|let['’]s(?! encrypt)|i['’]ll now|i will now|now i"
    r"|i(?:['’]ll| will) (?:check|look|take a look))\b",
    re.IGNORECASE,
)
_STANDING = re.compile(
    r"\b(?:if|when|whenever|while|unless|always|never|before|must|should|usually|often|most|every)\b",
    re.IGNORECASE,
)
_NO_NEWS = re.compile(
    r"(?:\[object Object\]|(?:no|nothing) (?:(?:relevant|new|useful) )*"
    r"(?:information|facts?|memories|memory)?"
    r" ?(?:(?:was|were) )?(?:found|provided|extracted|to (?:remember|store|save))"
    r"(?: (?:in|from) th(?:is|e) (?:conversation|chat|message|session))?"
    r"|(?:the )?user (?:did not|didn['’]t) (?:provide|share|give) any (?:\w+ )?(?:information|details|facts)"
    r"|(?:the )?(?:user|assistant) (?:said (?:hello|hi|thanks|goodbye|yes|no|ok)|asked a question"
    r"|(?:greeted|thanked) the (?:user|assistant)))\W*",
    re.IGNORECASE,
)
_CHATTER = re.compile(
    r"(?:(?:ok(?:ay)?|yes|no|sure|thanks?|thank you|got it|done|great|hi|hello|sounds good|go ahead|please"
    r"|continue|you['’]re welcome|no problem|n/a)\W*)+",
    re.IGNORECASE,
)
_COURTESY = re.compile(
    r"(?:(?:sure|ok(?:ay)?|certainly|of course)[,!] )?(?:i (?:can|['’]d be happy to) help (?:you|with that)"
    r"|i apologi[sz]e|(?:i['’]m |i am )?sorry(?:,| for| about)|as an ai\b"
    r"|let me know if you|hope (?:this|that) helps"
    r"|you['’]re (?:absolutely )?right\b|(?:see|as) above\W*$|(?:it|that) (?:works|worked)(?: now)?\W*$)",
    re.IGNORECASE,
)
_QUESTION = re.compile(
    r"(?:what|why|how|who|where|when|can|could|is|are|do|does|should)\b[^.!\n]*\?", re.IGNORECASE
)
_LABEL = re.compile(r"[^:\n]{1,60}: +")


def flaw_of(text: str, sentence: str = "", *, typed: bool = False) -> Flaw | None:
    """`sentence` is what the fact was drawn from. What a person `typed` is allowed to be terse."""
    text = text.strip()
    if sentence and (flaw := _against_its_source(text, sentence)):
        return flaw
    if reason := _fragment(text, typed):
        return Flaw(reason, 2, sentence if text.casefold() in sentence.casefold() else "")
    return _PASSING if _is_passing(text) else None


def flaw_of_whole_line(text: str) -> Flaw | None:
    """For a line as its author ended it, which can only be talk or a passing state."""
    if reason := _talk(text):
        return Flaw(reason, 2)
    return _PASSING if _is_passing(text) else None


def _talk(text: str) -> str:
    if (len(text) <= 60 and _CHATTER.fullmatch(text)) or (len(text) <= 100 and _COURTESY.match(text)):
        return "This is a turn of talk, not a fact."
    is_empty = len(text) <= _SHORT and _NO_NEWS.fullmatch(text)
    return "This records that there was nothing to remember." if is_empty else ""


def _is_passing(text: str) -> bool:
    if len(text) > _SHORT or not _MOMENT.search(text) or _STANDING.search(text):
        return False
    return text.lower().startswith("let") or not lexicon.is_command(text.lower().split())


def _against_its_source(text: str, sentence: str) -> Flaw | None:
    words, source = " ".join(text.split()).rstrip("."), " ".join(sentence.split())
    found = re.search(rf"(?<!\w){re.escape(words)}", source, re.IGNORECASE) if len(words) <= _SHORT else None
    if not found:
        verdict = compare(meaning_of(text), meaning_of(sentence))
        if verdict and verdict.reason == DENIAL:
            return Flaw("This says the opposite of its source sentence.", 3, source)
        return None
    before, after = source[max(0, found.start() - _SHORT) : found.start()], source[found.end() :]
    start = _CLAUSE_START.match(before)
    lead = before[start.end() if start else 0 :]
    clause = lead + found[0] + re.split(r"[.;!?](?: |$)", after, maxsplit=1)[0]
    mended = clause[:1].upper() + clause[1:]
    if (lost := _NEGATION_BEFORE.search(lead)) and not _HAS_NEGATION.match(words):
        return Flaw(
            f"It has lost the “{lost[0].strip()}” of its source sentence, and says the opposite.", 3, mended
        )
    if after[:1].isalpha():
        return Flaw("It is cut off in the middle of a word.", 2, mended)
    if lead.split()[-1:] in (["use"], ["prefer"], ["Use"], ["Prefer"]):
        return Flaw(f"It has lost the “{lead.split()[-1]}” of its source sentence.", 2, mended)
    return None


def _fragment(text: str, typed: bool) -> str:
    label = _LABEL.match(text)
    words = text.split()
    if not any(sign.isalnum() for sign in text):
        return "It has no words."
    if not text.isascii() and re.search(_UNSPACED_SCRIPT, text):
        return ""
    if reason := _talk(text):
        return reason
    if len(words) == 1 and not re.search(r"\w(?:=|:(?![/\\]))\S", text):
        return "A word alone says nothing."
    if len(text) <= _SHORT and _QUESTION.fullmatch(text):
        return "This is a question, not a fact."
    if "\n" not in text[-120:] and _is_cut_off(
        text[label.end() if label else 0 :][-_SHORT:], len(text) <= _SHORT
    ):
        return "It stops in the middle of a sentence."
    if _STARTS_MIDWAY.match(text):
        return "It starts in the middle of a sentence."
    is_bare_phrase = len(words) == 2 and text.islower() and text.isascii() and "".join(words).isalpha()
    if is_bare_phrase and not (typed or _HAS_NEGATION.search(text) or find_predicate(words)):
        return (
            ""
            if any(map(lexicon.verb_of, words[:1])) or "only" in words
            else "It names a thing and says nothing of it."
        )
    return ""


def _is_cut_off(text: str, is_whole: bool) -> bool:
    plain = _QUOTED_CODE.sub("code", text)
    if plain.endswith((" ,", " :")) and plain.split()[-2:-1] == ["is"]:  # "the separator is ,"
        return False
    if plain.endswith((",", ":", " -", "(")) or (is_whole and plain.count("(") > plain.count(")")):
        return True
    trails_off = plain.endswith(("...", "…")) and not plain.endswith(("/...", " ...", "etc...", "etc…"))
    last = plain.rstrip(".…").rpartition(" ")[2]
    if last in _NEVER_LAST or (trails_off and last.isalpha()):
        return True
    if plain.endswith("."):
        return False
    ending = " ".join(plain.lower().split()[-8:])
    if _LEFT_OPEN.search(ending) and not _MEANT_TO_END.search(ending):
        return True
    wants_more = _WANTS_MORE.search(ending)
    if wants_more and not _RELATIVE.search(ending, 0, wants_more.start()):
        return True
    return (last in _DANGLING and not _STRANDS.search(ending)) or bool(_HALF_A_CLAUSE.search(plain))
