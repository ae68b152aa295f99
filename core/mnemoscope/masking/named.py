"""Secrets that are known by the name before them: in an assignment, after a flag, or in a sentence."""

import re
from typing import Literal

from mnemoscope.masking.finder import Match, Span, finder, is_placeholder

Sort = Literal["password", "key", "doubtful"]


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_SAID = re.compile(
    r"(?: (?:for|of|to|on|in|at)(?: \S{1,40}){1,5}?)?"
    r"(?: (?:is|was)(?: now| still)?(?: (?:set|changed|reset) to)?"
    r"| (?:has been )?(?:changed |reset |set )to):? "
    r"| to (?=\S)",
    re.IGNORECASE,
)
_VALUE = re.compile(
    r"""\\?(["'`“‘])((?:(?!\\?\1)[^\n”’\\]|\\(?!\1).){1,500}+)\\?(?:\1|[”’])"""
    r"""|\\?["']?((?:[^\s"'`<\\&;,]|[&;,](?=[^\s"'])(?![\w -]{1,30}=))++)"""
)
_NAME = re.compile(r"(?<![\w.-])[\w.-]*+\Z|[\w.-]{120}\Z", re.ASCII)
_NAME_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_WORD_BEFORE = re.compile(r"([A-Za-z]+) $")

_PASSWORDS = ("password", "passwd", "passphrase", "passcode", "pwd")
_KEY_OWNERS = _words("""
    api secret access private account signing encryption master license licence auth app client
    subscription service admin shared consumer session deploy webhook application storage
""")
_ABOUT_A_SECRET = _words("""
    id ids name names file path dir url uri endpoint type count length len size limit usage env var field
    header prefix ref arn sha hash commit version policy pattern regex label error format fingerprint
""")
_CODE = re.compile(
    r"[&*!@]?[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*(?!\(\d+\)?$)[(\[{].*"  # a call or an index
    # An attribute, which says what it holds or where it is from. A passphrase may have dots too.
    r"|(?=(?i:.*(?:pass|pw|token|key|secret|cred|auth|val|str|self|this|env|conf|cfg|settings|args|opt)))"
    r"[&*!@]?[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]\w*)+!?"
    r"|[(\[{|].*"
)
_PLACE = re.compile(
    r"(?:~|\.{1,2})?/(?:[a-z_.-]+|Users)(?:/[\w.@-]{1,30})*/?|[A-Z]:\\.*|\w+://.*|[\w/-]*\.[a-z]{2,4}"
)
_VARIABLE = re.compile(r"_*[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+|[A-Z]+(?:_[A-Z]+)+|(?:[A-Z][a-z]+){2,}")
_TERM = re.compile(
    r"(?i)(?:base|sha-?|md|utf-?|aes-?|rsa-?|[hre]s|oauth|argon|pbkdf|ed|x|u?int|v|k)\d[\d.]*(?:id|s)?(?:-[a-z]+)*"
    r"|1password|[\w-]+-(?:\w+ed|only|bit|byte|chars?|characters?|digits?)|\d+(?:\+|-\d+)"
)
_ORDINARY = _words("""
    str string text bool boolean int bytes any none null nil undefined true false yes no on off not
    optional await new self this value input env prompt secretstr varchar required empty blank wrong right
    correct incorrect invalid valid weak strong long short secret private public safe secure insecure
    mandatory necessary unknown unset set reset sent kept known shown lost gone forgotten stolen written
    given fine good bad okay same different unique random temporary simple complex easy hard old stale
    there here below above elsewhere present absent ready too default plaintext sensitive confidential
    important enough inherit again manager login auth out due case-sensitive write-only read write always
    never
""")
_INFLECTED = ("ed", "ing", "ly", "able", "ible")


def _judge(match: Match, text: str) -> Span | None:
    name_end = match.end("rest")
    head = _NAME.search(text, max(0, match.start() - 120), name_end)
    if not head or text.startswith("[secret]", head.start() - 1):
        return None
    name = head[0]
    before = _WORD_BEFORE.search(text, max(0, head.start() - 16), head.start())
    sort = _sort_of(name, before[1].lower() if before else "")
    if sort is None:
        return None
    if match["assigned"]:
        return _assigned(text, name, sort, text[name_end : match.end("assigned")], match.end("assigned"))
    if name.startswith("--"):
        return _assigned(text, name, sort, " ", name_end + 1)
    said = _SAID.match(text, name_end)
    return (said and _said(text, sort, said.end(), linked=True)) or _said(
        text, sort, name_end + 1, linked=False
    )


def _sort_of(name: str, word_before: str) -> Sort | None:
    words = [word.lower() for word in _NAME_WORDS.findall(name)]
    if not words or words[-1] in _ABOUT_A_SECRET:
        return None
    last, owner = words[-1], words[-2] if len(words) > 1 else word_before
    if last.endswith(_PASSWORDS) or (
        last == "pass" and len(words) > 1 and owner not in ("first", "second", "to")
    ):
        return None if name in ("PWD", "OLDPWD") else "password"
    if last.endswith(("secret", "token")) or (last.endswith("key") and (last[:-3] or owner) in _KEY_OWNERS):
        return "key"
    if last in ("key", "pass", "credential", "credentials"):
        return "doubtful"
    return "key" if len(words) > 1 and {"secret", "password", "token", "apikey", "key"} & {*words} else None


def _value_at(text: str, start: int) -> tuple[str, Span, bool] | None:
    """The value that starts here, its place, and whether it is in quotes."""
    found = _VALUE.match(text, start, start + 4096)
    if not found:
        return None
    value = found[2] or found[3].rstrip(".:?)]}*")
    begin = found.start(2 if found[2] else 3)
    if (
        len(value) < 4
        or is_placeholder(found[2] or found[3])
        or is_placeholder(value)
        or _PLACE.fullmatch(value)
    ):
        return None
    if not found[2] and _CODE.fullmatch(found[3].rstrip(".:)}")):
        return None
    return value, (begin, begin + len(value)), bool(found[2])


def _assigned(text: str, name: str, sort: Sort, sign: str, start: int) -> Span | None:
    if not (found := _value_at(text, start)):
        return None
    value, span, in_quotes = found
    if sign == ">" and not text.startswith("</", span[1]):
        return None
    literal = in_quotes or name.startswith("-") or (sign == "=" and name.isupper())
    if sort == "doubtful":
        secret = _is_random(value) or (literal and name.isupper() and "_" in name and _is_mixed(value, 16))
        secret |= name in ("pass", "Pass") and _is_mixed(value, 6)
    elif (
        value.lower() in _ORDINARY
        or _TERM.fullmatch(value)
        or (value.isupper() and _VARIABLE.fullmatch(value))
    ):
        secret = False
    elif sort == "key":
        named_well = name.lower().strip("-") != "token" and sign != " "
        wordy = literal and named_well and len(value) >= 8 and " " not in value and not value.isdigit()
        unbroken = len(value) >= 20 and value.isalnum() and not _VARIABLE.fullmatch(value)
        secret = wordy or unbroken or _is_mixed(value, 6)
    else:
        secret = _is_assigned_password(
            value, literal and sign != " ", _ends_there(text, span[1]) or sign in "= "
        )
    return span if secret else None


def _is_assigned_password(value: str, literal: bool, stands_alone: bool) -> bool:
    if " " in value:  # a passphrase, unless it is a label or a message about one
        return not re.search(r"(?i)pass(word|phrase)|characters|required", value)
    if literal or not value.replace("_", "").isalpha():
        return True
    is_variable = _VARIABLE.fullmatch(value) and re.search(
        r"(?i)pass|pw|cred|secret|str|hash|value|input", value
    )
    return stands_alone and not is_variable and not value.endswith(_INFLECTED)


def _said(text: str, sort: Sort, start: int, *, linked: bool) -> Span | None:
    """In prose the value must look like a secret, since "the password is required" names none."""
    if not (found := _value_at(text, start)):
        return None
    value, span, in_quotes = found
    if (
        _TERM.fullmatch(value)
        or value.lower() in _ORDINARY
        or (value.isupper() and _VARIABLE.fullmatch(value))
    ):
        return None
    if sort != "password":
        least = 10 if linked else 20
        secret = _is_random(value) or (sort == "key" and _is_mixed(value, least) and " " not in value)
    elif not linked:
        secret = (_is_mixed(value, 6) or (in_quotes and text[start] == "'")) and " " not in value
    elif in_quotes or _is_mixed(value, 5) or re.search(r"\w[!@#$%^&*+]+\w", value):
        secret = True
    else:
        follows_is = text.endswith((" is ", " is: ", " now "), 0, start)
        secret = (
            follows_is and len(value) >= 6 and _ends_there(text, span[1]) and not value.endswith(_INFLECTED)
        )
        secret = secret or (value.isdigit() and _ends_there(text, span[1]))
    return span if secret else None


def _ends_there(text: str, place: int) -> bool:
    return not re.match(r" (?!and |for |but )[\w(|=]", text[place : place + 5])


def _is_mixed(value: str, least: int) -> bool:
    return len(value) >= least and bool(re.search(r"\d", value) and re.search(r"[A-Za-z]", value))


def _is_random(value: str) -> bool:
    """Long, with digits and both cases all through it, as a hash, a UUID or a name is not."""
    is_encoded = len(value) >= 20 and re.fullmatch(r"[\w+/%=.~-]+", value)
    if not is_encoded or value.islower() or value.isupper() or _VARIABLE.fullmatch(value):
        return False
    return len(re.findall(r"[a-z](?=[A-Z0-9])|[0-9](?=[A-Za-z])|[A-Z](?=[A-Z0-9])", value)) * 3 >= len(value)


_NEXT = r"""(?=(?P<rest>[\w-]{0,24}+)(?:(?P<assigned>%s)[^\s]|%s))"""
_SIGN = (
    r"""[\\"'`*\]]{0,3}+(?:: ?str(?:ing)?(?= ?=))?"""
    r"[ \t]{0,24}+(?::=|=>|=(?!=)|:(?!:))(?:\*\*)?(?: [|>]-?\r?\n)?[ \t]{0,24}+|>"
)
_PROSE = r" (?:(?:is|was|has|for|of|to|on|in|at|set|changed|reset)\b|[^\s\d]{0,40}+\d)"

FINDERS = [
    finder(start + _NEXT % (_SIGN, follower), _judge)
    for start, follower in (
        (r"p(?:ass(?:w|phrase|code)|wd)", " "),
        (r"pass(?![a-z])", "(?!)"),
        (r"ke(?:y|(?<=toke)n)(?!s\b|iz)", _PROSE),
        (r"cre(?:(?<=secre)t|dential)", _PROSE),
    )
]
