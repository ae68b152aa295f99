"""Names in code: which files hold them, and whether a file defines one."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from mnemoscope.checks.memo import Memo
from mnemoscope.checks.tree import Tree

_NO_CODE = re.compile(
    r"\.(?:md[xc]?|markdown|rst|txt|adoc|jsonl|log|lock|sum|snap|map|svg|png|jpe?g|gif|ico|webp|pdf|zip|woff2?|ttf)$"
    r"|-lock\.\w+$|\.min\.\w+$|rules$|(?:^|[/_.])mocks?[/_.]",
    re.IGNORECASE,
)
_SPACED = bytes(
    byte if chr(byte).isascii() and (chr(byte).isalnum() or byte == 95) else 32 for byte in range(256)
)
_KEYWORD = (
    r"(?:def|class|func|fn|fun|function\*?|interface|type|struct|enum|trait|record|object|module|protocol"
    r"|#define|macro_rules!|(?:export|pub\S*) (?:const|let|var|static)|const val)"
)
_TOPIC = "committed"
_HOLDERS = 5
_AND_MORE = ""
"""Among a name's holders, it stands for those that are not listed."""


def is_code(path: str) -> bool:
    """A name that survives only in docs, a lock file or a mock is gone."""
    return not _NO_CODE.search(path)


def found_in(content: bytes, names: set[bytes]) -> set[bytes]:
    if len(names) < 20 and not any(name in content for name in names):
        return set()
    return names.intersection(content.translate(_SPACED).split())


def definition(name: str, text: str) -> str | None:
    """The line that makes the name the project's own, not a library's. For a constant, any use will do."""
    forms = (
        rf"\b{_KEYWORD} +(?:\([^()]*\) *)?{name}\b",
        rf"^(?:(?:const|let|var|val) )?{name} *[:=]",
        rf"^\s*(?:const|let) {name} *= *(?:async )?(?:\(|function|use[A-Z])",
        rf"^\s*(?!return|await|new|else|throw)(?:[\w<>\[\],?*&]+ +)+\*?{name}\([^;]*(?:\{{|,|\()\s*$",
        rf"^\t{name}\(.*\) [\w(*\[]",
    )
    pattern = re.compile(rf"\b{name}\b" if name.isupper() else "|".join(forms))
    return next((line for line in text.splitlines() if name in line and pattern.search(line[:300])), None)


def successor(name: str, line: str, before: str, after: str) -> str | None:
    """The new name that stands where `line` defined the old one."""
    start, _, end = line.strip().partition(name)
    if len(start + end) < 8:
        return None
    found = set(re.findall(rf"^\s*{re.escape(start)}(\w+){re.escape(end)}\s*$", after, re.MULTILINE))
    new = [each for each in found if not re.search(rf"\b{each}\b", before)]
    return new[0] if len(new) == 1 else None


class Code:
    """Which texts a tree's code spells out. The memo has those that did, so only changed files are read."""

    def __init__(
        self, tree: Tree, memo: Memo, changed: Collection[str] | None, foreseen: Iterable[str]
    ) -> None:
        """`foreseen` is all that may be asked for. One reading of every file then serves them all."""
        self._tree, self._memo = tree, memo
        self._holders: dict[str, list[str]] = {}
        self._unknown = set(foreseen)
        for text in self._unknown if changed is not None else ():
            if (known := memo.last(_TOPIC, text)) is not None:
                kept = (path for path in known if path in tree.files or path == _AND_MORE)
                self._holders[text] = [path for path in kept if path not in (changed or ())]
        self._search(tree.files.intersection(changed or ()), self._holders)
        self._unknown -= {text for text, paths in self._holders.items() if paths != [_AND_MORE]}

    def spelling(self, texts: set[str]) -> set[str]:
        if not self._unknown.isdisjoint(texts):
            self._holders |= {text: [] for text in self._unknown}
            self._search(self._tree.files, self._unknown)
            self._unknown.clear()
        return {text for text in texts if self._holders[text]}

    def _search(self, paths: Iterable[str], texts: Collection[str]) -> None:
        for path, text in sightings(self._tree, paths, texts):
            if len(holders := self._holders[text]) < _HOLDERS:
                holders.append(path)
            elif _AND_MORE not in holders:
                holders.append(_AND_MORE)
        for text in texts:
            self._memo.note(self._holders[text], _TOPIC, text)


def sightings(tree: Tree, paths: Iterable[str], texts: Collection[str]) -> Iterator[tuple[str, str]]:
    """One pass over a file's words serves any number of texts, each looked for by its longest word."""
    by_word = defaultdict(list)
    for text in texts:
        by_word[max(text.encode().translate(_SPACED).split(), key=len, default=b"")].append(text)
    words = set(by_word)
    for path, content in tree.read(sorted(filter(is_code, paths)) if texts else []):
        for word in found_in(content, words):
            yield from ((path, text) for text in by_word[word] if text.encode() in content)
