from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mnemoscope.errors import InvalidInputError
from mnemoscope.sync.lino.document import Event, decode, merged, parse, written
from mnemoscope.sync.lino.exchange import exchange_statements, stable_id
from tests.support import take_in


def rewritten(text):
    document = parse(text, "log")
    return "".join(written(document.events, document.header))


def test_fields_are_written_in_their_order_with_unknown_ones_as_they_came():
    given = (
        '\ufeffdemo_memory\r\n  schema_version "2"\n\n  event "e1"\n    zeta "z"\n    accessCount "0"\n'
        '    evidence "a||b"\n    content "a \\"b\\"\\n\\q"\n    alpha "a"\n    intent ""\n    role "user"'
    )
    assert rewritten(given) == (
        'demo_memory\n  schema_version "2"\n  event "e1"\n    role "user"\n    content "a \\"b\\"\\nq"\n'
        '    evidence "a|b"\n    zeta "z"\n    alpha "a"\n    writeCount "1"\n'
    )


def test_a_bundle_gives_its_log_and_nothing_of_its_other_sections():
    bundle = (
        'formal_ai_bundle\n  exported_at "2026-03-01"\n  seed_files\n    file "a"\n      demo_memory\n'
        '  demo_memory\n    event "e1"\n      content "hi"\n  preferences\n    event "not one"\n'
    )
    assert parse(bundle, "log").events == [Event("e1", {"content": "hi"})]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\nmemory\n", "line 2: the first line must be demo_memory"),
        (b'demo_memory\n  event "e"\n    content "cut', "line 3: expected a name"),
        (b'demo_memory\n    content "x"\n', "line 2: the field content comes before any event"),
        (b'demo_memory\n  event "e"\n\tcontent "x"\n', "line 3: an event is indented"),
        (b'demo_memory\n  event ""\n', "line 2: an event needs an id"),
        (b'demo_memory\n  schema_version "3"\n', "line 2: schema '3'"),
        (b'demo_memory\n  event "\xff"\n', "line 2: this is not UTF-8"),
        (b'formal_ai_bundle\n  exported_at "x"\n', "no demo_memory section"),
    ],
)
def test_a_fault_is_named_with_its_line(content, message):
    with pytest.raises(InvalidInputError, match=message):
        decode(content, "log")


@pytest.mark.parametrize(
    ("incoming", "expected"),
    [
        (Event("e", {"a": "1"}, 0, 1), Event("e", {"a": "1", "b": "2"}, 4, 3)),
        (Event("e", {"a": "x"}, 9, 3), Event("e", {"a": "x", "b": "2"}, 9, 4)),
        (Event("e", {"c": "3"}, 0, 7), Event("e", {"a": "1", "b": "2", "c": "3"}, 4, 7)),
    ],
)
def test_the_merge_rule(incoming, expected):
    assert merged(Event("e", {"a": "1", "b": "2"}, 4, 3), incoming) == expected


@given(st.text(min_size=1), st.text(min_size=1))
def test_any_value_survives_writing_and_reading(event_id, value):
    event = Event(event_id, {"content": value})
    assert parse("".join(written([event], {})), "log").events == [event]


@given(st.lists(st.sampled_from(["\n", "  ", "event ", "writeCount ", '"', "\\", "²", "1", "\r", '"e"'])))
def test_any_document_is_refused_or_settles_after_one_rewrite(parts):
    with suppress(InvalidInputError):
        parse(text := 'demo_memory\n  event "a"\n  ' + "".join(parts), "log")
        assert rewritten(rewritten(text)) == rewritten(text)


def test_ids_are_fnv_1a():
    assert stable_id("chat", "foobar") == "chat_85944171f73967e8"  # a published test vector


def test_a_retried_exchange_adds_nothing_and_another_conversation_keeps_its_own(store):
    def record(conversation):
        step = {"tool": "bash", "inputs": '{"command": "make test"}', "outputs": "ok"}
        statements = exchange_statements("Run the tests", "All pass", [step], conversation, store=store)
        assert [each.text for each in statements] == ["Run the tests", "bash: make test", "All pass"]
        assert statements[1].details["command"] == "make test"
        return {each.outcome for each in take_in(store, statements)}

    assert [record(each) for each in "aabb"] == [{"added"}, {"unchanged"}] * 2
