from pathlib import Path

from mnemoscope_gui.widgets.text import directed, short_path


def test_only_a_line_that_starts_from_the_right_is_turned():
    assert directed("8080 הוא הפורט של API") == "\u20678080 הוא הפורט של API\u2069"
    for line in ("Say שלום to them", "8080", "", "数据库"):
        assert directed(line) == line


def test_only_paths_in_the_home_folder_are_shortened():
    assert Path(short_path(Path.home() / "notes.md")) == Path("~/notes.md")
    for other in (f"{Path.home()}2/notes.md", "https://example.org//page", "this device"):
        assert short_path(other) == other
