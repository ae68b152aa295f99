from itertools import count

from hypothesis import given
from hypothesis import strategies as st

from mnemoscope.store.fold import fold
from mnemoscope.store.journal import Entry
from mnemoscope.store.revisions import first_revision_id

FIRST = first_revision_id("30")
_positions = count(1)


def entry(name, op, at=0.0, **body):
    return Entry(next(_positions), "device", 1, name, at, "person", "action", op, "memory", None, body)


def observed(name="o", text="30", **body):
    return entry(name, "observe", text=text, **body)


def change(name, parents=(FIRST,), depth=1, at=0.0, **values):
    return entry(name, "set", at, values=values, parents=list(parents), depth=depth)


def undone(target, turn=1, **body):
    return entry(f"u{target}{turn}", "undo", rounds={target: turn}, **body)


def clashes(*entries):
    state = fold([observed(), *entries])
    return {each.field: (each.base, sorted(value for value, _ in each.sides)) for each in state.clashes}


def test_an_edit_made_on_another_replaces_it():
    entries = change("a", text="45"), change("b", ["a"], 2, text="60")
    assert (fold([observed(), *entries]).text, clashes(*entries)) == ("60", {})


def test_edits_made_apart_clash_over_their_latest_common_value():
    shared = change("a", text="40")
    apart = change("b", ["a"], 2, text="45"), change("c", ["a"], 2, text="60")
    assert clashes(shared, *apart) == {"text": ("40", ["45", "60"])}
    assert clashes(shared, *apart, change("d", ["b", "c"], 3, text="45")) == {}


def test_equal_values_other_fields_and_bookkeeping_do_not_clash():
    one = change("a", text="45", pinned=True, **{"details._count": "1"})
    assert clashes(one, change("b", text="45", tags=["x"], **{"details._count": "2"})) == {}


def test_an_edit_against_an_archive_clashes_unless_the_archive_saw_it():
    edit = change("a", text="45")
    assert clashes(edit, change("b", status="archived")) == {
        "text": ("30", ["30", "45"]),
        "status": ("active", ["active", "archived"]),
    }
    assert clashes(edit, change("b", ["a"], 2, status="archived")) == {}


def test_no_clock_picks_the_value_that_stands():
    def standing(first, second):
        return fold([observed(), change("a", at=first, text="45"), change("b", at=second, text="60")]).text

    assert standing(0, 1e9) == standing(1e9, 0)


def test_an_edit_waits_for_the_one_that_it_was_made_on():
    state = fold([observed(), change("b", ["a"], 2, text="60")])
    assert (state.text, state.clashes, state.revisions().heads()) == ("30", [], [FIRST])


def test_a_redo_clashes_with_an_edit_made_while_it_was_undone():
    earlier = change("a", text="45"), undone("a")
    later = change("b", fold([observed(), *earlier]).revisions().heads(), 2, text="60")
    assert clashes(*earlier, later) == {}
    assert clashes(*earlier, later, undone("a", 2)) == {"text": ("30", ["45", "60"])}


def test_undoing_an_addition_takes_only_the_edits_that_it_saw():
    assert fold([observed(), change("a", text="45"), undone("o", seen=["a"])]) is None
    assert fold([observed(), change("a", text="45"), undone("o")]).text == "45"


def test_a_vote_with_one_key_counts_once_and_a_purge_ends_all():
    entries = [observed(), *(entry(name, "vote", up=True, key=key) for name, key in ("ak", "bk", "cx"))]
    assert len(fold(entries).votes) == 2
    assert fold([*entries, entry("p", "purge")]) is None


_HISTORY = [
    observed(),
    observed("o2", "30 ", tags=["x"]),
    change("a", text="45"),
    change("b", text="60"),
    change("c", ["b"], 2, status="archived"),
    change("d", ["a", "c"], 3, text="50"),
    undone("d"),
    undone("d", 2),
    entry("v", "vote", up=True),
]


@given(st.lists(st.sampled_from(_HISTORY), unique_by=lambda each: each.id), st.randoms())
def test_the_order_of_arrival_does_not_matter(entries, chance):
    def seen(state):
        return state and (state.text, state.status, state.tags, state.votes, state.clashes, state.conflict_id)

    assert seen(fold(chance.sample(entries, len(entries)))) == seen(fold(entries))
