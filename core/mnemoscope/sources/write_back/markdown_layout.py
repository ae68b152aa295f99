"""Rewording and removing passages of Markdown, word by word, so that wrapping and markers stay."""

import re
from collections.abc import Iterator, Set
from difflib import SequenceMatcher

from mnemoscope.errors import InvalidInputError
from mnemoscope.sources.markdown.document import document
from mnemoscope.sources.markdown.passages import Passage
from mnemoscope.sources.readers.markdown_files import key_of
from mnemoscope.sources.write_back.file_text import Splice
from mnemoscope.sources.write_back.layouts import Layout, Place

_WORD = re.compile(r"\s*\S+")
_BLANK_LINE = re.compile(r"[ \t]*(?:\r\n?|\n)")
_ENDS_IN_BLANK_LINE = re.compile(r"(?:\A|\n|\r(?!\n))[ \t]*(?:\r\n?|\n)\Z")


class MarkdownLayout(Layout):
    def __init__(self, text: str, origin: str) -> None:
        found = document(text, origin)
        self._text, self.passages = text, found.facts
        self.places = [Place(each.text, each.start, each.end) for each in found.facts]
        self.key, self.is_one_memory = key_of(found, origin), found.is_one_memory

    def reworded(self, index: int, text: str) -> list[Splice]:
        passage = self.passages[index]
        body = text.removeprefix(passage.lead).strip() or text.strip()
        if "|" in self._text[passage.lines[0] : passage.start]:  # a row of a table is one line
            body = " ".join(body.split())
        old, new = _WORD.findall(passage.body), _WORD.findall(body)
        ends = [passage.start, *self._word_ends(passage, old)]
        splices = []
        for tag, first, last, new_first, new_last in SequenceMatcher(None, old, new, False).get_opcodes():
            if tag == "equal":
                continue
            start, words = ends[first], "".join(new[new_first:new_last])
            if tag == "replace" and _gap(old[first]) == _gap(words):  # the file may wrap its line there
                start, words = ends[first + 1] - len(old[first].lstrip()), words.lstrip()
            splices.append(Splice(start, ends[last], re.sub(r"\n(?=[^\r\n])", "\n" + passage.indent, words)))
        return splices

    def removed(self, index: int, all_removed: Set[int]) -> list[Splice]:
        if any(each not in all_removed for each in self._nested_in(index)):
            raise InvalidInputError("Other entries stand under it, and would lose their meaning.")
        start, end = self.passages[index].lines
        blank_after = _BLANK_LINE.match(self._text, end)
        if blank_after and (not start or _ENDS_IN_BLANK_LINE.search(self._text[max(start - 80, 0) : start])):
            end = blank_after.end()
        return [Splice(start, end)]

    def _word_ends(self, passage: Passage, words: list[str]) -> Iterator[int]:
        """The body has the file's words in order, with only spacing and quote marks left out."""
        position = passage.start
        for word in map(str.lstrip, words):
            position = self._text.index(word, position) + len(word)
            yield position

    def _nested_in(self, index: int) -> Iterator[int]:
        parent = self.passages[index]
        for later in range(index + 1, len(self.passages)):
            child = self.passages[later]
            if not parent.indent or len(child.indent) <= len(parent.indent) or child.lead == parent.lead:
                return
            yield later


def _gap(words: str) -> str:
    return words[: len(words) - len(words.lstrip())]
