import pytest
import skills_ref
from hypothesis import given
from hypothesis import strategies as st
from skills_ref.parser import parse_frontmatter
from skills_ref.validator import validate_metadata

from mnemoscope.distill.skills import document, merging
from mnemoscope.distill.skills.document import SkillDocument


@pytest.mark.parametrize("description", ['Note: say "done"', "it's #1 \\ {a} [b]", "- a: b", "検査する 🚀"])
def test_any_description_stays_valid_yaml(tmp_path, description):
    (folder := tmp_path / "check").mkdir()
    (folder / "SKILL.md").write_text(SkillDocument("check", description, "Do it.\n").text, encoding="utf-8")
    assert skills_ref.validate(folder) == []
    assert skills_ref.read_properties(folder).description == description


@pytest.mark.parametrize(
    ("header", "line", "words"),
    [
        ("name: ../up\ndescription: x", 2, "becomes a folder"),
        ("name: a\ndescription: Use when: always", 3, "quotes"),
        ("name: a\ndescription: x\nversion: 2", 4, "no field `version`"),
        ("name: a\ndescription: x\nlicense: [MIT]", 4, "in quotes"),
        ("name: a\ndescription: a --- b", 3, "Three hyphens"),
        ("name: a\nname: b\ndescription: x", 3, "twice"),
        ("name: a\ndescription: " + "x" * 1025, 3, "1024"),
        ("name: a", 1, "`description` is missing"),
    ],
)
def test_a_problem_names_its_line(header, line, words):
    [problem] = document.problems(f"---\n{header}\n---\nDo it.\n")
    assert (problem.line, problem.blocks) == (line, True)
    assert words in problem.message


def test_the_fields_that_an_agent_documents_are_accepted():
    header = "name: a\ndescription: x\ndisable-model-invocation: true\nargument-hint: [issue]"
    header += "\nallowed-tools: [Read, Bash]"
    assert document.problems(f"---\n{header}\n---\nDo it.\n") == []


def test_a_secret_blocks_and_a_home_path_warns():
    body = "See /home/ann/notes\nexport TOKEN=ghp_" + "a1B2" * 9 + "\n"
    found = document.problems(SkillDocument("a", "x", body).text)
    assert [(each.line, each.blocks) for each in found] == [(6, False), (7, True)]


PIECES = [*":\"'#&*![]{}|>-\t\n ", "\n  ", "---", "\nmetadata:", "\nlicense: ", "\nname: ", "a", "b: c", "? "]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=10).map("".join))
def test_what_passes_here_passes_the_reference_validator(rest):
    text = f"---\nname: a\ndescription: {rest}\n---\nDo it.\n"
    if not any(problem.blocks for problem in document.problems(text)):
        assert validate_metadata(parse_frontmatter(text)[0]) == []


@pytest.mark.parametrize(
    ("edited", "newer", "merged"),
    [
        ("a B c", "a b c d", "a B c d"),
        ("a B c", "a X C", "a B C"),
        ("a c", "a b c d", "a c d"),
        ("a b c mine", "a b c new", "a b c new mine"),
    ],
)
def test_a_merge_keeps_the_persons_lines(edited, newer, merged):
    texts = [each.replace(" ", "\n") + "\n" for each in ("a b c", edited, newer)]
    assert merging.merge(*texts).split() == merged.split()
