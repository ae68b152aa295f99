import shutil
from unittest.mock import Mock

import pytest

from mnemoscope import InvalidInputError, Memory, UnavailableError, git
from mnemoscope.checks import kind, names, upkeep
from mnemoscope.progress import no_progress
from mnemoscope.safety import doctor
from mnemoscope.store import journal
from mnemoscope.times import DAY, to_seconds
from mnemoscope.upkeep import runner
from tests.checkouts import FIRST_DAY, Checkout
from tests.support import files_holding
from tests.sync_support import contents, device

NOTES = """\
# Shop

## Layout

- The cart is in `src/cart/basket.py`.
- Taxes are worked out in
  `src/cart/taxes.py`.
- `compute_total()` adds up an order.
- Be kind.
"""
CODE = {"src/cart/basket.py": "basket = 1\n", "src/cart/taxes.py": "def compute_total():\n    pass\n"}
MOVED = dict.fromkeys(CODE) | {name.replace("cart", "shop"): text for name, text in CODE.items()}
BACK = dict.fromkeys(MOVED) | CODE


@pytest.fixture
def shop(tmp_path):
    return Checkout(tmp_path / "shop", CODE | {"CLAUDE.md": NOTES})


@pytest.fixture
def memory(store, shop):
    memory = Memory(store)
    memory.sources.import_paths(shop.root / "CLAUDE.md")
    return memory


def check(store):
    return runner.maintain(store, steps=["watch", "checks"]).counts


def fact(memory, words):
    return next(each for each in memory.records(status=None) if words in each.text)


def checks(memory):
    return [fact(memory, words).check for words in ("The cart", "Taxes", "adds up", "kind")]


def test_a_curve_has_the_dates_of_git_and_a_fact_recovers(store, memory, shop):
    shop.commit({"README.md": "Shop"})
    commit = shop.commit(MOVED, "Rename the cart")
    check(store)
    assert checks(memory) == ["disproved", "disproved", "confirmed", "unchecked"]
    [item] = memory.review.list(kind="stale")
    assert item.title == "`src/cart` was moved to `src/shop`"
    assert f"2023-11-16, in {commit[:8]}: “Rename the cart”" in item.preview
    assert [place.line for place in item.places] == [5, 7]
    shop.commit(BACK)
    check(store)
    assert memory.review.list(kind="stale") == []
    history = memory.explain(fact(memory, "The cart").id).history
    assert [(event.kind, (event.at - FIRST_DAY) / DAY) for event in history] == [
        ("observed", 0),
        ("confirmed", 0),
        ("disproved", 2),
        ("confirmed", 3),
    ]


def test_a_line_that_is_not_committed_has_its_files_date(store, shop):
    shop.write({"CLAUDE.md": NOTES + "- Be brief.\n"})
    Memory(store).sources.import_paths(shop.root / "CLAUDE.md")
    dates = [to_seconds(fact(Memory(store), words).at) for words in ("kind", "brief")]
    assert dates == [
        FIRST_DAY,
        pytest.approx((shop.root / "CLAUDE.md").stat().st_mtime, abs=1),
    ]


def test_a_name_follows_each_commit_from_file_to_file_until_it_is_gone(store, memory, shop):
    check(store)
    shop.commit({"src/cart/taxes.py": "\n", "src/sums.py": CODE["src/cart/taxes.py"]})
    assert (check(store)["checked"], fact(memory, "adds up").check) == (0, "confirmed")
    last = shop.commit({"src/sums.py": None})
    check(store)
    assert last[:8] in memory.explain(fact(memory, "adds up").id).reasons["repository"]


def test_a_file_that_was_never_committed_confirms_nothing_once_it_is_gone(store, tmp_path):
    (shop := Checkout(tmp_path / "shop")).commit({})
    shop.write(CODE | {"CLAUDE.md": NOTES})
    (memory := Memory(store)).sources.import_paths(shop.root / "CLAUDE.md")
    check(store)
    assert fact(memory, "adds up").check == "confirmed"
    shop.commit({"src/cart/taxes.py": None})
    check(store)
    assert fact(memory, "adds up").check == "unchecked"


def test_after_a_commit_only_what_it_changed_is_read(store, memory, shop, monkeypatch):
    shop.commit({"src/other.py": "other = 1\n", "src/untouched.py": "untouched = 1\n"})
    check(store)
    shop.commit({"src/cart/taxes.py": None, "src/other.py": "other = 2\n"})
    read, found_in = [], names.found_in
    monkeypatch.setattr(names, "found_in", lambda *given: read.append(given[0]) or found_in(*given))
    assert check(store)["checked"] == 2
    assert (b"other = 2\n" in read, b"untouched = 1\n" in read) == (True, False)


def test_corrections_reach_a_file_and_a_skill_through_write_back(store, memory, shop):
    skill = shop.root / ".claude/skills/tax/SKILL.md"
    shop.commit({skill: "---\nname: tax\ndescription: Taxes\n---\n\n**Open** `src/cart/taxes.py`.\n"})
    before = skill.read_text()
    memory.sources.import_paths(skill)
    shop.commit(MOVED)
    check(store)
    [item] = memory.review.list(kind="stale")
    assert memory.review.approve(item.id).summary == "Corrected 3 memories"
    assert (shop.root / "CLAUDE.md").read_text() == NOTES
    check(store)
    for offer in memory.review.list(kind="write-back"):
        memory.review.approve(offer.id)
    assert (shop.root / "CLAUDE.md").read_text() == NOTES.replace("src/cart", "src/shop")
    assert skill.read_text() == before.replace("src/cart", "src/shop")
    memory.sources.import_paths([shop.root / "CLAUDE.md", skill])
    check(store)
    assert ([each.check for each in memory.records()].count("confirmed"), memory.review.list()) == (4, [])


def test_keeping_lasts_and_undo_takes_it_back(store, memory, shop):
    shop.commit(MOVED)
    check(store)
    [item] = memory.review.list(kind="stale")
    with pytest.raises(InvalidInputError, match="2 memories"):
        memory.review.approve(item.id, text="Reworded")
    memory.review.reject(item.id)
    shop.commit({"README.md": "Shop"})
    check(store)
    assert (checks(memory)[:2], memory.review.list()) == (["unchecked"] * 2, [])
    memory.undo()
    check(store)
    assert checks(memory)[:2] == ["disproved"] * 2
    assert memory.review.resolve(item.id, "none").summary == "Archived 2 memories"


def test_an_entry_of_a_tree_that_is_gone_is_dropped(store, shop):
    memory, drawn = Memory(store), "```\nsrc/cart/\n├── basket.py\n└── taxes.py  # Taxes\n```"
    tree = memory.remember(drawn, scope=shop.root, at=FIRST_DAY)
    shop.commit({"src/cart/taxes.py": None})
    check(store)
    memory.review.approve(memory.review.list(kind="stale")[0].id)
    assert memory.get(tree.id).text == "```\nsrc/cart/\n├── basket.py\n```"


def test_checking_twice_without_the_cache_or_after_a_rebuild_changes_nothing(store, memory, shop):
    shop.commit(MOVED)
    check(store)
    before = journal.last_pos(store), contents(store)
    check(store)
    shutil.rmtree(store.folder("cache"))
    check(store)
    assert (journal.last_pos(store), contents(store)) == before
    assert doctor.examine(store.path).problems == []  # which replays the journal, and compares


def test_switching_branches_and_back_adds_nothing(store, memory, shop):
    shop.git("branch", "old")
    shop.commit(MOVED | {"Makefile": "lint:\n"})
    shop.git("switch", "-qc", "new")
    shop.commit({"Makefile": "lint:\nseed:\n", "src/shop/taxes.py": "\n"})
    memory.remember("Run `make seed` once", scope=shop.root)
    check(store)
    shop.git("switch", "-q", "main")
    check(store)
    before = journal.last_pos(store)
    assert len(memory.review.list(kind="stale")) == 1
    for branch in ("old", "main", "new", "main"):
        shop.git("switch", "-q", branch)
        check(store)
    assert journal.last_pos(store) == before


def test_two_devices_count_a_commit_once_and_one_that_lags_does_not_object(
    store, memory, shop, tmp_path, clock
):
    shop.git("clone", "-q", shop.root, tmp_path / "lagging")
    shop.commit(MOVED)
    (tmp_path / "shared").mkdir()
    with device(tmp_path / "other.db", clock) as other:

        def check_and_sync():
            for each in (store, other, store):
                check(each)
                Memory(each).sync(tmp_path / "shared")

        Memory(other).sources.import_paths(shop.root / "CLAUDE.md")
        check(other)
        alone = fact(Memory(other), "The cart").confidence
        check_and_sync()
        before = journal.last_pos(store), journal.last_pos(other)
        check_and_sync()
        assert (fact(memory, "The cart").confidence, len(memory.review.list())) == (alone, 1)
        assert contents(store) == contents(other)
        shutil.rmtree(shop.root)
        shutil.rmtree(other.folder("cache"))
        (tmp_path / "lagging").rename(shop.root)
        check(other)
        assert (journal.last_pos(store), journal.last_pos(other)) == before


def test_it_is_due_only_when_a_fact_or_the_repository_has_changed(store, memory, shop):
    for change in (
        lambda: None,
        lambda: shop.commit(MOVED),
        lambda: memory.archive(fact(memory, "Taxes").id),
    ):
        change()
        assert upkeep.is_due(store)
        upkeep.run(store, no_progress)
        memory.feedback(fact(memory, "kind").id, up=True)
        assert not upkeep.is_due(store)


def test_a_check_that_failed_is_tried_again_by_the_next_run(store, memory, shop, monkeypatch):
    check(store)
    shop.commit(MOVED)
    with monkeypatch.context() as slow:
        slow.setattr(git, "contents", Mock(side_effect=UnavailableError("It took too long.")))
        assert upkeep.run(store, no_progress).warnings == ["It took too long."]
    assert not upkeep.is_due(store)
    assert check(store)["stale"] == 1


def test_a_deleted_checkout_leaves_things_as_they_are(store, memory, shop):
    shutil.rmtree(shop.root)
    check(store)
    assert (set(checks(memory)), upkeep.is_due(store)) == ({"unchecked"}, False)


def test_a_disproved_fact_is_not_published_and_a_purged_one_leaves_no_word(store, shop):
    memory = Memory(store)
    memory.remember("Be kind", scope=shop.root)
    zebra = memory.remember(
        "Zebras are in `src/cart/taxes.py` and `zebra_pen`", scope=shop.root, at=FIRST_DAY
    )
    shop.commit({"src/cart/taxes.py": None})
    check(store)
    offer = memory.sources.publish(shop.root / "AGENTS.md")
    assert (offer.title, zebra.id in offer.memory_ids) == ("AGENTS.md: publish 1 fact", False)
    memory.purge(zebra.id)
    assert files_holding(store.path.parent, "zebra") == []


def test_what_one_commit_took_from_one_line_is_one_item_which_can_be_kept(store, shop):
    shop.commit({"CLAUDE.md": "- See `compute_total()` and `src/cart/basket.py`.\n", "src/cart/kept.py": ""})
    shop.commit(dict.fromkeys(CODE))
    memory = Memory(store)
    memory.sources.import_paths(shop.root / "CLAUDE.md")
    check(store)
    [item] = memory.review.list(kind="stale")
    assert item.title == "`compute_total` and 1 more were removed"
    memory.review.reject(item.id)
    shop.commit({"README.md": "Later"})
    check(store)
    assert memory.review.list(kind="stale") == []


def test_a_links_label_is_corrected_with_its_target(store, shop):
    shop.commit({".claude/CLAUDE.md": "- Read [src/cart/basket.py](../src/cart/basket.py).\n"})
    shop.commit(MOVED)
    memory = Memory(store)
    memory.sources.import_paths(shop.root / ".claude/CLAUDE.md")
    check(store)
    memory.review.approve(memory.review.list(kind="stale")[0].id)
    assert fact(memory, "Read").statement == "Read [src/shop/basket.py](../src/shop/basket.py)."


@pytest.mark.parametrize(
    ("mended", "shown"),
    [("a\nc\nb", ("a\nb\nc", "a\nc\nb")), ("a\nb\na", ("c", "a")), ("a\nc", ("b", ""))],
)
def test_a_correction_is_shown_by_the_lines_that_it_changes(mended, shown):
    assert kind.changed_lines("a\nb\nc", mended, ()) == shown
