"""Splitting a command line into pipelines and words. Nothing is run or expanded, and any text will do."""

import re
from collections.abc import Iterator

Words = tuple[str, ...]
"""One command, each word with its quotes."""

_LONGEST = 8000
_MESSAGE_HEREDOC = re.compile(
    r""""\$\(cat <<-?\s*['"]?(\w+)['"]?\n([^\n]*)\n(?:.*?\n)??\s*\1\s*\)\"""", re.DOTALL
)
_HEREDOC = re.compile(r"""(?<!<)<<-?\s*['"]?([A-Za-z_]\w*)['"]?([^\n]*)\n.*?(?:^\s*\1\s*$|\Z)""", re.S | re.M)
_OPERATOR = re.compile(r"&&|\|\||\|&?|[;\n()]|&(?!>)")
_REDIRECTION = re.compile(r"(?:\d|&)?>>?(?:&[\d-])?|<(?!\(|[\w-]+>)")
_CLOSERS = {"(": ")", '"': '"', "'": "'", "`": "`"}
_KEYWORDS = frozenset(["do", "then", "else", "elif", "if", "while", "until", "!", "{", "}", "done", "fi"])
_DISCARDED = re.compile(r"/dev/|/tmp/|\$null|nul$|.*\.(log|out)$", re.IGNORECASE)


def pipelines(line: str) -> list[list[Words]]:
    """The commands of a line in order, grouped by pipe, without comments, control words and log files."""
    found: list[list[Words]] = [[]]
    words: list[str] = []
    for token, is_operator in [*_tokens(_without_heredocs(line[:_LONGEST])), (";", True)]:
        if not is_operator:
            if words or token not in _KEYWORDS:
                words.append(token)
            continue
        if command := _without_logging(words):
            found[-1].append(command)
        words = []
        if token not in ("|", "|&") and found[-1]:
            found.append([])
    return found[:-1]


def unquoted(word: str) -> str:
    return word[1:-1] if len(word) > 1 and word[0] == word[-1] and word[0] in "'\"" else word


def _without_heredocs(line: str) -> str:
    line = line.replace("\r\n", "\n").replace("\\\n", " ")
    if "<<" not in line:
        return line
    line = _MESSAGE_HEREDOC.sub(lambda match: '"' + match[2].replace('"', "'") + '"', line)
    return _HEREDOC.sub(r"-\2\n", line)


def _tokens(line: str) -> Iterator[tuple[str, bool]]:
    at = 0
    while at < len(line):
        if line[at] == "#":
            at = line.find("\n", at) % (len(line) + 1)
        elif match := _OPERATOR.match(line, at) or _REDIRECTION.match(line, at):
            yield match[0], match.re is _OPERATOR
            at = match.end()
        elif line[at].isspace():
            at += 1
        else:
            end = _end_of_word(line, at)
            yield line[at:end], False
            at = end


def _end_of_word(line: str, start: int) -> int:
    awaited: list[str] = []
    at = start
    while at < len(line):
        letter, inside = line[at], awaited[-1] if awaited else ""
        if letter == inside:
            awaited.pop()
        elif inside == "'" and not (letter == "\\" and "$'" in line[start:at]):
            pass
        elif letter == "\\":
            at += 1
        elif letter in _CLOSERS and (inside != '"' or line[at - 1 : at + 1] == "$("):
            awaited.append(_CLOSERS[letter])
        elif not awaited and at > start and (letter.isspace() or letter in ";&|)"):
            break
        at += 1
    return min(at, len(line))


def _without_logging(words: list[str]) -> Words:
    """A redirection stays only where its file is part of the job, as in `pg_dump > backup.sql`."""
    kept: list[str] = []
    rest = iter(words)
    for word in rest:
        if not _REDIRECTION.fullmatch(word):
            kept.append(word)
        elif ">&" not in word:
            target = next(rest, "")
            if kept and target and word[0] in "<>" and not _DISCARDED.match(unquoted(target)):
                kept += [word, target]
    return tuple(kept)
