import pytest

from mnemoscope.importing.importer import import_paths
from mnemoscope.review import queue
from mnemoscope_gui.widgets.diff import WordDiffView
from tests.core.briefs.answering import answer, brief_of, citing, proposal
from tests.core.review.inbox import scanned
from tests.core.sources.memory_files import save, texts
from tests.gui.driving import press, shown_text

RULE = "- Never commit directly to main.\n"
COMMON = "- Use pnpm for installs.\n- Keep commit subjects short.\n- Ask before deleting a branch.\n"
HOOKS = "- The hooks in `scripts/` cover prepare-commit-msg{} and pre-push\n"


@pytest.fixture
def inbox_for(store, open_window, tmp_path):
    def inbox(files):
        for name, text in files.items():
            save(tmp_path / "shop" / name, text)
        import_paths(store, [tmp_path / "shop"])
        scanned(store)
        return open_window("inbox")

    return inbox


@pytest.mark.parametrize(
    ("text", "shown"), [(RULE, "git.md:3"), (COMMON, "Repeated in .claude/rules/git.md")]
)
def test_a_repeat_names_its_files_and_merges_with_one_key(store, inbox_for, text, shown):
    window = inbox_for({"CLAUDE.md": text, ".claude/rules/git.md": f"## Branches\n\n{text}## More\n"})
    assert shown in shown_text(window)
    press(window, "A")
    assert [item.result["summary"] for item in queue.decided(store)] == ["Merged"]


def test_drift_follows_the_file_that_is_chosen(store, inbox_for):
    window = inbox_for(
        {"CLAUDE.md": COMMON + HOOKS.format(", post-commit"), "GEMINI.md": COMMON + HOOKS.format("")}
    )
    assert "1 worded differently" in shown_text(window)
    sides = [view.extraSelections() for view in window.findChildren(WordDiffView)]
    assert [[mark.cursor.selectedText() for mark in side] for side in sides] == [[", post-commit"], []]
    press(window, "1")
    assert sum("post-commit" in text for text in texts(store)) == 2


def test_a_models_correction_marks_the_words_that_change(store, open_window, tmp_path):
    save(tmp_path / "shop" / "limits.py", "SESSION_HOURS = 12\n")
    save(tmp_path / "shop" / "CLAUDE.md", "- Sessions expire after 24 hours.\n")
    import_paths(store, [tmp_path / "shop" / "CLAUDE.md"])
    brief = brief_of(store, tmp_path / "shop", "check")
    proof = {"file": "limits.py", "quote": "SESSION_HOURS = 12"}
    answer(
        store, brief, proposal("stale", "It is 12.", citing(brief, "24 hours", should_be="12 hours"), proof)
    )
    sides = [view.extraSelections() for view in open_window("inbox").findChildren(WordDiffView)]
    assert [[mark.cursor.selectedText() for mark in side] for side in sides] == [["24"], ["12"]]
