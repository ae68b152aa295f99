"""A bad file may be refused, but may not crash a reader. A write-back may not damage a file."""

import io
import json
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mnemoscope.errors import InvalidInputError
from mnemoscope.importing.formats import READERS
from mnemoscope.sources.source_file import SourceFile
from mnemoscope.write_back.file_text import FileText
from mnemoscope.write_back.graph_layout import GraphLayout
from mnemoscope.write_back.markdown_layout import MarkdownLayout
from tests.core.sources.memory_files import SAVED, entity, json_lines, relation
from tests.core.sources.test_chat_exports import chat, letta_files

MARKUP = [
    "\n",
    "\n\n",
    "\r\n",
    "\r",
    " ",
    "  ",
    "    ",
    "\t",
    "- ",
    "1. ",
    "> ",
    "# ",
    "```",
    "---",
    "|",
    "|-|",
    "**",
    ":",
]
MARKUP += [
    "**bold**",
    "`",
    "<!--",
    "-->",
    "<a>",
    "Use pnpm",
    "word",
    ".",
    "é",
    "\0",
    "\x0c",
    "\xa0",
    "\u2028",
    "name: a\ntype: user\n",
]
markdown = st.lists(st.sampled_from(MARKUP), max_size=30).map("".join)
junk = st.sampled_from(
    [None, True, -1, 1e308, 10**30, "", "x", "\ud83d", [], [None], [[]], [{}], {}, {"a": []}]
)
RUN = {
    "timestampUtc": "2026-02-01",
    "prompt": "Avoid it.",
    "status": "error",
    "toolNames": ["a"],
    "error": "e",
}
BLOCKS = [
    {"type": "tool_use", "id": "t", "name": "n", "input": {}},
    {"type": "tool_result", "content": [{"type": "text"}]},
]
SAMPLES = [
    [chat("one")],
    letta_files()[0],
    entity("Shop", "Uses SQLite", createdAt="2026-02-01"),
    {"entities": [entity("Shop", "a")], "relations": [relation("a", "b", "c")]},
    {
        "id_str": "1",
        "content": "a",
        "metadata": {"project": "p", "tags": ["t"], "_veles_rl_success": 1, "_veles_date": 1},
    },
    {
        "results": [
            {
                "id": "1",
                "memory": "a",
                "state": "active",
                "categories": ["c"],
                "metadata": {},
                "expiration_date": 1,
            }
        ]
    },
    {"preferences": {"pref.a.0a1b2c3d": "it"}, "facts": {"a": 1}, "history": [RUN]},
    {
        "uuid": "c",
        "chat_messages": [{"uuid": "a", "parent_message_uuid": "a", "sender": "human", "content": BLOCKS}],
    },
    {
        "conversations_memory": "a",
        "memory_files": [{"path": "a", "content": "b"}],
        "project_memories": {"p": "c"},
    },
]


@pytest.fixture(params=[60, pytest.param(2000, marks=pytest.mark.long)])
def effort(request):
    return settings(max_examples=request.param)


def read(content, name):
    source = SourceFile(f"/nowhere/{name}", name, len(content), SAVED, lambda: io.BytesIO(content))
    with suppress(InvalidInputError):
        return [
            item
            for reader in READERS
            if reader.read and reader.detect(source)
            for item in reader.read(source)
        ]


def damaged(value, draw):
    if isinstance(value, dict | list) and value and draw(st.integers(0, 9)):
        place = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
        copy = value.copy()
        copy[place] = damaged(value[place], draw)
        return copy
    return draw(junk)


def test_any_value_may_have_another_type(effort):
    @effort
    @given(st.data())
    def check(data):
        for sample in SAMPLES:
            content = json.dumps(damaged(sample, data.draw)).encode()
            read(content, "x.json")
            read(content[: data.draw(st.integers(0, len(content)))], "x.json")

    assert all(read(json.dumps(sample).encode(), "x.json") for sample in SAMPLES)
    check()


def test_rewording_any_passage_changes_those_words_alone(effort):
    @effort
    @given(markdown, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
    @example("**\u2028**\nword", "utf-8")
    @example("|\n1. |\n1. ", "utf-8")
    @example("```name: a\ntype: user\n# ", "utf-8")
    def check(text, encoding):
        content = text.encode(encoding)
        for name in ("MEMORY.md", "SKILL.md"):
            read(content, name)
        with suppress(InvalidInputError):  # NULs can look like UTF-16
            file = FileText(content)
            assert file.spliced([]) == content
            layout = MarkdownLayout(file.text, "/nowhere/CLAUDE.md")
            for index, passage in enumerate(layout.passages):
                assert layout.reworded(index, passage.text) == []
                after = file.spliced(layout.reworded(index, passage.text + " ADDED"))
                # Words after a closing fence would leave its block open, so then the fences are escaped.
                if not passage.text.endswith(("```", "~~~")):
                    assert FileText(after, file.encoding).text.replace(" ADDED", "") == file.text

    check()


def test_a_graph_stays_valid_whatever_is_removed(effort):
    words = st.text('ab",]\\é\n', min_size=1, max_size=4).map("x{}x".format)
    rows = st.builds(relation, words, words, words) | st.lists(words, max_size=3).map(
        lambda each: entity("E", *each)
    )

    @effort
    @given(st.lists(rows, max_size=5), st.sets(st.integers(0, 8)), st.sampled_from(["", "\n"]))
    def check(records, chosen, ending):
        file = FileText((json_lines(*records) + ending).encode())
        layout = GraphLayout(file.text)
        gone = chosen & set(range(len(layout.places)))
        after = file.spliced(splice for index in gone for splice in layout.removed(index, gone)).decode()
        assert (
            all(map(json.loads, after.removesuffix(ending).split("\n"))) if after.strip() else not after[1:]
        )
        kept = [place.text for index, place in enumerate(layout.places) if index not in gone]
        assert [place.text for place in GraphLayout(after).places] == kept

    check()


@pytest.mark.parametrize(
    "content", ['[{"id":1,"mapping":' + "[" * 100_000, '{"results":[{"memory":' + '{"a":' * 100_000]
)
def test_deep_nesting_is_refused(content):
    assert read(content.encode(), "x.json") is None
