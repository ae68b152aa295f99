import pytest

from mnemoscope.distill.history import events
from mnemoscope.distill.rules import counting
from mnemoscope.importing.importer import import_paths
from mnemoscope.store import journal, memories
from mnemoscope.times import to_day
from tests.checkouts import Checkout
from tests.core.distill.histories import approve, call, edit, failed, mine, tell, thrice, work

COMMIT, EDIT = "git commit -m x", edit("/srv/shop/a.py")


def tallies(store):
    events.scan(store)
    return [(each.kept, each.broken) for each in counting.listed(store)]


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        ([EDIT, "make lint | tail", COMMIT], (1, 0)),
        ([EDIT, f"make lint && {COMMIT}", COMMIT], (2, 0)),
        ([EDIT, "make lint", COMMIT, EDIT, COMMIT], (1, 1)),
        ([EDIT, COMMIT, "make lint"], (0, 1)),
        ([EDIT, call("make lint", "refused"), "echo make lint", COMMIT], (0, 1)),
        ([EDIT, failed(COMMIT, "error: no"), call(COMMIT, "refused")], (0, 0)),
        ([f"cd /tmp/trial && {COMMIT}", "git -C /srv/shopping commit"], (0, 0)),
    ],
)
def test_each_commit_keeps_or_breaks_a_rule_about_what_comes_first(store, calls, expected):
    tell(store, "Run `make lint` before committing", "/srv/shop")
    work(store, "Work", *calls, scope="/srv/shop")
    assert tallies(store) == [expected]


@pytest.mark.parametrize(
    ("rule", "expected"), [("Use `uv`, not `pip`", (1, 2)), ("Never run `pip install`", (1, 1))]
)
def test_a_forbidden_command_is_counted(store, rule, expected):
    tell(store, rule)
    work(store, "Work", "uv pip install a", "pip list", scope="shop")
    work(store, "Work", "python -m pip install a", scope="shop")
    assert tallies(store) == [expected]


def test_edits_that_are_left_for_the_person_to_commit_are_counted_apart(store, command, clock):
    tell(store, "Run `make lint` before committing", "/srv/shop")
    for calls in ([EDIT, "make lint"], ["make lint", COMMIT, EDIT], ["make lint"], [edit("/tmp/notes.md")]):
        clock.advance(1)
        work(store, "Work", *calls, scope="/srv/shop")
    [rule] = command("rules", "--scope", "/srv/shop")["rules"]
    assert (rule["text"], rule["kept"], rule["broken"]) == ("Run `make lint` before committing", 1, 0)
    assert [each["kept"] for each in rule["handovers"]] == [True, False]
    listed = command("rules", "--runs", as_json=False)
    assert [each["memory_id"][:8] in listed for each in rule["handovers"]] == [False, True]


def test_a_rule_counts_once_and_from_when_it_was_first_written(store, clock):
    work(store, "Work", COMMIT)
    clock.advance(1)
    ids = [tell(store, "Run `make lint` before committing")]
    work(store, "Work", COMMIT)
    clock.advance(7)
    ids.append(tell(store, "Never commit without running `make lint`"))
    work(store, "Work", "make lint", COMMIT)
    assert tallies(store) == [(1, 1)]
    [count] = counting.listed(store)
    assert (list(count.memory_ids), [week[1:] for week in count.trend]) == (ids, [(0, 1), (1, 0)])


def test_a_rule_that_is_often_broken_is_an_insight_and_no_less_true(store, clock):
    rule = tell(store, "Run `make lint` before committing")
    first = to_day(clock())
    for _ in range(2):
        thrice(store, "Work", "make lint", COMMIT)
    assert mine(store, "insight") == []
    clock.advance(10)
    before = memories.get(store, rule).confidence
    for _ in range(2):
        thrice(store, "Work", COMMIT)
    [item], last = mine(store, "insight"), to_day(clock())
    assert f"broken in 6 of 12 commits between {first} and {last}" in item.preview
    assert f"getting worse: 6 of 6 since {last}, and 0 of 6 before" in item.preview
    assert (len(item.memory_ids), memories.get(store, rule).confidence) == (7, before)
    approve(store, item)
    thrice(store, "Work", COMMIT)
    assert mine(store, "insight") == []


@pytest.mark.parametrize(
    ("calls", "worked"),
    [
        (["just test -v | tail"], [True]),
        ([failed("just test", "error: 2 tests failed")], []),
        ([failed("just test --fast", "error: unexpected argument '--fast' found")], []),
        (["just lint", failed("just test", "error: Justfile does not contain recipe `test`.")], [False]),
        ([failed("just test", "bash: just: command not found"), "just test"], [True]),
        (["just testing", "git push"], []),
    ],
)
def test_a_fact_learns_whether_its_command_worked_or_did_not_exist(store, clock, calls, worked):
    fact = tell(store, "Run `just lint && just test`, then run `git push`")
    for each in calls:
        clock.advance(0.01)
        work(store, "Work", each, conversation="one")
    mine(store)
    assert [use.worked for use in memories.state(store, fact).uses] == worked
    work(store, "Look", "ls")
    end = journal.last_pos(store)
    assert (mine(store), journal.last_pos(store)) == ([], end)


@pytest.mark.parametrize(("file", "counted"), [("CLAUDE.md", 1), ("web/CLAUDE.md", 0)])
def test_a_subfolders_rule_is_not_held_against_every_commit(store, tmp_path, file, counted):
    shop = Checkout(tmp_path / "shop", {file: "- Run `make lint` before committing.\n"})
    import_paths(store, [shop.root / file])
    assert len(tallies(store)) == counted
