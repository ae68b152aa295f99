"""Turning text in any script into terms for the FTS5 table, and any typed text into a valid query."""

import re
import unicodedata

# Han, kana, Hangul, Thai, Lao, Myanmar and Khmer run words together, so they are indexed in pairs of signs.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff"
    "\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U000323af"
)
# The tokenizer drops the vowel signs of Indic scripts and every emoji, so those are spelled in digits.
_INDIC = "\u0900-\u0963\u0966-\u0dff"
_PICTURES = "\u2600-\u27bf\U0001f300-\U0001faff"
_SPECIAL = re.compile(f"([{_UNSPACED}]+)|[{_INDIC}]+|[{_PICTURES}]")
_LANGUAGE_NAME = re.compile(r"(?<![\w+#])([A-Za-z])(\+\+|#)(?![A-Za-z+#])")
_TOKEN = re.compile(r"[^\W_]+")
_HUMP = re.compile("[A-Z](?:(?<=[a-z].)|(?<=[A-Z]{3})[a-z]{2})")
_NAME = re.compile(
    r"(?<![^\W_])(?=[A-Za-z]{0,60}?(?:[a-z][A-Z]|[A-Z]{3}[a-z]{2}))[A-Za-z]{4,64}(?=\d{0,3}(?![^\W_]))"
)
_NAME_PART = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Someone who asks about Java, git or types does not mean these.
_ONE_WORD = frozenset(("JavaScript", "TypeScript", "GitHub", "GitLab"))
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")


def indexed(text: str) -> str:
    """The form of `text` that goes into the `keywords` table."""
    parts = _parts_of_names(text) if _HUMP.search(text) else []
    return " ".join([_prepared(text, whole=True), *parts])


def terms(query: str) -> list[str]:
    """The words of a query. A run in an unspaced script gives one term for each pair of signs."""
    return list(dict.fromkeys(_tokens(query)))


def quoted(term: str) -> str:
    """A term as a MATCH operand. One sign of an unspaced script matches the pairs that start with it."""
    return f'"{term}"*' if re.fullmatch("zq[0-9a-f]{5}0", term) else f'"{term}"'


def phrase(words: str, *, prefix: bool = False) -> str:
    """A MATCH operand for `words` in their order, or "" if they hold nothing that is indexed."""
    tokens = _tokens(words)
    if not tokens:
        return ""
    operands = [quoted(token) for token in tokens]
    if prefix and not operands[-1].endswith("*"):
        operands[-1] += "*"
    return " + ".join(operands)


def _parts_of_names(text: str) -> list[str]:
    """The words within names such as `getUserById`. They follow the text, so that its phrases stay whole."""
    mixed = dict.fromkeys(word for word in text.split() if not word.islower() and _HUMP.search(word))
    names = dict.fromkeys(name for word in mixed for name in _NAME.findall(word) if name not in _ONE_WORD)
    return [part for name in names for part in _NAME_PART.findall(name) if len(part) > 1]


def _tokens(query: str) -> list[str]:
    return _TOKEN.findall(_prepared(query, whole=False).lower())


def _prepared(text: str, *, whole: bool) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).casefold()
        text = _SPECIAL.sub(lambda match: _spelled(match, whole=whole), text)
    if "+" in text or "#" in text:
        text = _LANGUAGE_NAME.sub(
            lambda name: name[1] + ("sharp0 " if name[2] == "#" else "plusplus0 "), text
        )
    return _POSSESSIVE.sub("", text) if "'s" in text or "’s" in text else text


def _spelled(match: re.Match[str], *, whole: bool) -> str:
    # Each code ends in a digit, which keeps the stemmer off it.
    codes = [f"{ord(sign):05x}0" for sign in match[0]]
    if not match[1]:
        return f" zw{''.join(codes)} "
    pairs = [first + second for first, second in zip(codes, codes[1:], strict=False)]  # noqa: RUF007
    if whole or not pairs:
        pairs.append(codes[-1])
    return " " + " ".join("zq" + pair for pair in pairs) + " "
