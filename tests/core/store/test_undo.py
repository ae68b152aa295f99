import pytest

from mnemoscope.curation import edits, votes
from mnemoscope.errors import NotFoundError
from mnemoscope.store import Store, memories, undo
from mnemoscope.values import Statement
from tests.support import remember, take_in


def test_undo_takes_back_the_persons_action_and_leaves_what_agents_wrote_since(store):
    fact = remember(store, "The API listens on port 8080")
    edits.edit(store, fact.id, "The API listens on port 9090")
    votes.vote(store, [fact.id], True, "agent")
    other = remember(store, "Builds run on Linux", "agent", source="agent")

    assert undo.undo(store) == "Edit a memory"

    assert (memories.get(store, fact.id).text, memories.get(store, fact.id).up) == (fact.text, 1)
    assert memories.get(store, other.id).status == "active"


def test_undo_and_redo_survive_a_restart_and_keep_their_order(store):
    fact = remember(store, "Use pnpm")
    edits.set_pinned(store, [fact.id], True)
    edits.set_status(store, [fact.id], "archived")
    with Store(store.path) as reopened:
        assert [undo.undo(reopened) for _ in range(3)] == ["Archive 1 memory", "Pin 1 memory", "Add a memory"]
        assert memories.stats(reopened).memories == 0
    assert [undo.redo(store) for _ in range(2)] == ["Add a memory", "Pin 1 memory"]
    assert (memories.get(store, fact.id).pinned, memories.get(store, fact.id).status) == (True, "active")


def test_a_new_action_ends_redo(store):
    remember(store, "Use pnpm")
    undo.undo(store)
    remember(store, "Use yarn")
    with pytest.raises(NotFoundError, match="nothing to redo"):
        undo.redo(store)


def test_an_undone_import_can_be_imported_again(store):
    rows = [Statement(f"Turn {n}", "message", ref=f"row {n}") for n in range(2100)]
    take_in(store, rows)
    assert undo.next_undo(store).is_long
    undo.undo(store)
    assert memories.stats(store).memories == 0

    assert {taken.outcome for taken in take_in(store, rows)} == {"added"}
    assert {taken.outcome for taken in take_in(store, rows)} == {"unchanged"}
    assert memories.stats(store).memories == 2100
