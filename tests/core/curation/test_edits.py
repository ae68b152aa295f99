import pytest

from mnemoscope.curation import edits
from mnemoscope.errors import InvalidInputError, NotAllowedError, NotFoundError
from mnemoscope.store import journal, memories, undo
from tests.support import remember


def test_an_edit_keeps_the_id_and_the_day_that_a_phrase_meant(store, clock):
    fact = remember(store, "We deployed yesterday", at=clock())
    clock.advance(30)
    edits.edit(store, fact.id[:6], "We deployed the shop yesterday")
    state = memories.state(store, fact.id)
    assert (state.text, [span.start for span in state.dates]) == (
        "We deployed the shop yesterday",
        ["2026-02-28"],
    )


def test_the_old_wording_said_again_is_another_memory(store):
    fact = remember(store, "The API listens on port 8080")
    edits.edit(store, fact.id, "The API listens on port 9090")
    assert remember(store, "The API listens on port 8080", "agent", source="agent").id != fact.id
    assert remember(store, "the api listens on port 9090", "agent", source="agent").id == fact.id


def test_what_a_person_archived_returns_only_through_that_person(store):
    fact = remember(store, "Use npm")
    edits.set_status(store, [fact.id], "archived")
    assert remember(store, "Use npm", "agent", source="agent").status == "archived"
    assert remember(store, "Use npm").status == "active"


def test_an_agent_cannot_archive_what_is_pinned(store):
    fact = remember(store, "Use pnpm")
    edits.set_pinned(store, [fact.id], True)
    with pytest.raises(NotAllowedError, match="pinned"):
        edits.set_status(store, [fact.id], "archived", "agent")


def test_many_memories_change_as_one_step_of_undo(store):
    ids = [remember(store, f"Fact {n}", tags=("Old",)).id for n in range(3)]
    assert edits.retag(store, ids, add=["new", " NEW "], remove=["old"]) == 3
    assert {record.tags for record in memories.by_ids(store, ids)} == {("NEW",)}
    assert undo.undo(store) == "Tag 3 memories"
    assert {record.tags for record in memories.by_ids(store, ids)} == {("Old",)}


def test_bad_input_changes_nothing(store):
    fact = remember(store, "Use pnpm")
    before = journal.last_pos(store)
    with pytest.raises(InvalidInputError, match="needs some text"):
        edits.edit(store, fact.id, " \n")
    for bad in ("zz", "", "%"):
        with pytest.raises(NotFoundError, match="No memory has the id"):
            edits.set_status(store, [fact.id, bad], "archived")
    assert journal.last_pos(store) == before
