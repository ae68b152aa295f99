"""Cutting text into sentences and words, with common idioms brought to one wording."""

import re
import unicodedata
from functools import lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer

from mnemoscope.review.language import lexicon
from mnemoscope.review.language.meanings import SYNONYMS

CONTRAST = "instead_of"

_ABBREVIATIONS = ("e.g", "i.e", "vs", "Dr", "Mr", "Mrs", "Ms", "Prof", "St", "approx")
_SENTENCE_END = re.compile(
    r"(?<=[.!?])"
    + "".join(rf"(?<!\b{re.escape(each)}\.)" for each in _ABBREVIATIONS)
    + r"\s+(?=[^a-z])|\s*\n\s*"
)
_HAN = "\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(
    rf"[{_HAN}]|'s\b|(?:[~$€£#@.]|-{{1,2}})?/?[^\W{_HAN}](?:[^\W{_HAN}]|[-./@\\+]++(?=\w)"
    r"|:(?=[\d/\\])|,(?=\d{3}\b))*+[+#%/€]*"
    r"|[^\s\w.!'\"`*()\[\]“”‘—–。-]"
)
_NOT_ASCII_MARKS = str.maketrans({"’": "'", "–": "-"})

WAS = "(?:was|were|has been|have been)"
_ALTERED = (
    "changed|rescheduled|postponed|delayed|pushed back|brought forward|extended|shortened|increased|raised"
    "|bumped|reduced|lowered|decreased"
)
_IDIOMS = {
    r"(?:can't|cannot) stand": "dislikes",
    r"it(?:'s| is) (?:fine|ok|okay|safe|acceptable) to|feel free to": "you can",
    r"it's": "it is",
    r"(?:prefers|likes|wants) to be (?:called|addressed as)|(?<=i )prefer to be called": "is named",
    r"is married to": "'s spouse is",
    r"(?:is|are) due(?: on| by| within| in)?": "deadline is",
    r"times out after": "timeout is",
    r"(?:is|are) valid for": "expires after",
    r"(?:is|are) (?:limited|capped) (?:to|at)": "limit is",
    r"can't|cannot": "can not",
    r"won't": "will not",
    r"dont": "do not",
    r"no longer": "not",
    r"not (?:all|always|every|only|necessarily)": "sometimes not",
    r"nobody|no one": "not",
    r"anyone|anybody|everyone|everybody": "",
    r"(?:is|am) not a (?:big )?fan of|isn't a fan of": "dislikes",
    r"is (?:responsible for|in charge of)(?: the)?": "owns the",
    r"(?<!is )(?<!are )(?<!be )used to(?= \w)": "formerly",
    r"instead of|rather than|(?<=,) (?:and |but )?(?:not|never)|and (?:not|never)": f" {CONTRAST}",
    r"(?:make sure|be sure|remember) (?:to|that|you)": "",
    r"from now on|going forward|right now|these days|at all": "",
    r"(?:has|have|ought) to": "must",
    r"(?:turned|switched) on|activated|(?:(?<=is )|(?<=are ))on(?= by default|\.?$)": "enabled",
    r"(?:turned|switched) off": "disabled",
    r"turn on": "enable",
    r"turn off": "disable",
    r"(?:stopped|quit|gave up)(?= \w+ing)": "is not",
    rf"(?:(?:is|{WAS}) moved|(?:(?:is|has|{WAS}) )?(?:{_ALTERED}))(?: from \S+)? to": "is",
    rf"(?:(?:is|has|{WAS}) )?renamed(?: from \S+)? to": "is named",
    rf"{WAS} (?:rewritten in|ported to)": "is written in",
    r"(?:has taken|took) over as(?: the)?|(?:became|was promoted to) the": "is the",
    rf"(?:has |{WAS} )?transferred to": "is in",
    r"(?:has |have |recently )?(?:moved|relocated) to": "lives in",
    r"(?:has |have |recently )?(?:switched|migrated|upgraded)(?: from \S+)? to": "uses",
    r"(?<=is )(?:set|equal) to|(?<=are )set to|(?<=be )set to": "",
    r"(?:was|has been|were|have been) (?:switched|migrated|upgraded) to": "uses",
    r"would (?:like|prefer)": "wants",
    r"was born on": "'s birthday is",
    r"takes? place": "happens",
    r"(?<=is )(?:called|known as)|(?<=are )called": "named",
    r"goes by": "is named",
    r"is a fan of|is fond of": "likes",
    r"(?:works|is working|is employed) as": "is",
    r"is employed (?:by|at)": "works at",
    r"is based in": "lives in",
    r"comes from": "is from",
    r"at least|no (?:fewer|less) than": "minimum",
    r"at most|up to|no more than": "limit",
    r"years? old": "",
    r"half an hour": "30 minutes",
    r"(?:(?<=branch )|(?<=branches )|(?<=branched ))off(?: of)?": "from",
    r"go(?:es)? out": "is sent",
    r"kicks? off": "starts",
    r"(?<=has )got(?! rid| to)|(?<=have )got(?! rid| to)|(?<=n't )got(?! rid| to)": "",
    r"(?:about|around|some|nearly|almost)(?= [$€£]?\d)": "",
    r"(?<=is )ordered by|(?<=are )ordered by": "sorted by",
    r"gets up": "wakes up",
    r"is fluent in": "speaks",
    r"is an only child": "has no siblings",
    r"night owl": "night_owl",
    r"morning person|early (?:bird|riser)": "early_bird",
    r"in progress": "unfinished_",
    r"(?:grew|has grown|shrank|has shrunk) to(?= \w+ \w+s\b)": "has",
    r"grew up": "grew",
    r"(?:is|are) (?:licensed|released) under": "license is",
    r"plain text": "plaintext",
    r"out of order": "not working",
    r"react native": "React_Native",
    r"by hand": "manually",
    r"every other": "every 2",
    r"biweekly|fortnightly": "every 2 weeks",
    r"noon|midday": "12pm",
    r"midnight": "12am",
    r"a\.m\.?": "am",
    r"p\.m\.?": "pm",
    r"twice": "2 times",
    r"once (?:an?|per|every)": "every",
    r"time zone": "timezone",
    r"pull requests": "PRs",
    r"pull request": "PR",
    r"force push": "force-push",
    r"github actions": "GitHub_Actions",
    r"gitlab ci": "GitLab_CI",
    r"google cloud(?: platform)?": "GCP",
    r"amazon web services": "AWS",
    r"vs code|visual studio code": "VSCode",
    r"new york(?: city)?": "New_York",
    r"united states": "USA",
    r"united kingdom": "UK",
    r"single(?= quot|-quot)": "single_",
    r"named(?= exports)": "named_",
    r"default(?= exports)": "default_",
    r"local(?= time)": "local_",
    r"merge commits?": "merge_",
}
_IDIOM = re.compile(rf"(?<!\w)(?:{'|'.join(f'({each})' for each in _IDIOMS)})(?![\w-])", re.IGNORECASE)
_WORDINGS = list(_IDIOMS.values())
_EMPLOYER = re.compile(r"'s (?:company|employer) is(?= [A-Z])")
_CONTRACTION = re.compile(r"n't\b|'(?:m|re|ve|ll)\b", re.IGNORECASE)
_SPELLED_OUT = {"n't": " not", "'m": " am", "'re": " are", "'ve": " have", "'ll": " will"}


def sentences(text: str) -> list[str]:
    return [each for each in _SENTENCE_END.split(text.strip()) if each]


def tokens(sentence: str) -> list[str]:
    """The words as they were written, and the signs that carry meaning."""
    if not sentence.isascii():
        sentence = unicodedata.normalize("NFKC", sentence).translate(_NOT_ASCII_MARKS)
    sentence = _IDIOM.sub(lambda idiom: _WORDINGS[(idiom.lastindex or 1) - 1], sentence)
    if "'" in sentence:
        sentence = _EMPLOYER.sub(" works at", sentence)
        sentence = _CONTRACTION.sub(lambda short: _SPELLED_OUT[short[0].lower()], sentence)
    return _TOKEN.findall(sentence)


@lru_cache(maxsize=50_000)
def lemma(word: str) -> str:
    """The dictionary form of a lower-case word, or of the word that stands for its synonyms."""
    if word in SYNONYMS:
        return SYNONYMS[word]
    first, hyphen, last = word.rpartition("-")
    if hyphen and first and (verb := lexicon.verb_of(last)) and not last.endswith("ed"):
        return f"{first}-{verb}"  # "force-pushing" is "force-push"
    plain = lexicon.verb_of(word) or word
    if plain == word and word.isalpha() and lexicon.is_plural(word):
        plain = word[:-3] + "y" if word.endswith("ies") and word[:-1] not in SYNONYMS else word[:-1]
    return SYNONYMS.get(plain, plain)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """What a lemma shares with the words derived from it."""
    # A stemmer keeps state while it works, so threads cannot share one.
    return (
        str(EnglishStemmer().stemWord(word))
        if word.isalpha() and word.isascii() and word != "https"
        else word
    )
