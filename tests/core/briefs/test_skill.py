import pytest

from mnemoscope.briefs import desk
from mnemoscope.distill.skills import api
from mnemoscope.importing.importer import import_paths
from mnemoscope.review import queue
from mnemoscope.review.items import Answer
from mnemoscope.store import memories
from tests.checkouts import Checkout
from tests.core.briefs.answering import answer, brief_of, citing, converse, proposal, refusal
from tests.core.sources.transcript_rows import call, result, saved
from tests.support import remember

SKILL = """---
name: publish-sdk
description: "Publishes the SDK. Use when asked to ship it."
---

1. Run `make sdk-dist`.
2. Run `npm publish`.
"""


def ran(command, output="ok", **extras):
    return call(command, command), result(command, output, **extras)


@pytest.fixture
def project(tmp_path):
    Checkout(tmp_path / "sdk", {"RELEASING.md": "Then run `make announce`.\n", "Makefile": "sign:\n\ttrue\n"})
    return tmp_path / "sdk"


@pytest.fixture
def brief(store, project):
    remember(store, "Never publish on a Friday", scope=str(project), tags=("rule",))
    detour = [each for n in range(80) for each in ran(f"./probe-{'x' * n}.sh --verbose")]
    trouble = (*ran("npm publish", "Exit code 1\nnpm error not logged in", is_error=True), *ran("npm login"))
    for day, extra in enumerate([(), (*detour, *trouble), ()], 1):
        steps = (*ran("make sdk-dist"), *extra, *ran("npm publish"))
        converse(store, project, f"s{day}", "ship the sdk", *steps, "you forgot the changelog", day=day)
    return brief_of(store, project, "skill")


def written(brief, text=SKILL):
    return proposal("skill", text, citing(brief, "make sdk-dist"))


def test_a_long_run_keeps_its_steps_its_failure_the_cure_and_what_the_person_said(brief):
    run = brief.material[1].text
    assert run.startswith("Request: ship the sdk\n$ make sdk-dist\n")
    assert "\n…\n" in run or "more like it" in run
    assert "→ failed: npm error not logged in\n$ npm login\n$ npm publish\nThe person said next: you" in run
    assert brief.material[-1].text == "Never publish on a Friday"


def test_a_skill_is_written_only_once_it_is_approved(store, project, brief):
    [item_id] = answer(store, brief, written(brief)).proposed
    item = queue.get(store, item_id)
    assert (item.preview, item.payload["author"], item.payload["unproven"]) == (SKILL, "Tester", [])
    assert "already waits" in refusal(store, brief, written(brief))
    assert desk.waiting(store, str(project)) == {"rules": 1, "skill": 0, "check": 1, "insight": 0}
    assert brief_of(store, project, "skill") is None
    assert not list(project.rglob("SKILL.md"))
    assert not list(memories.listed(store, kind="skill", status=None))
    queue.decide(store, item_id, Answer("approve", folders=[project / "skills"]))
    assert (project / "skills" / "publish-sdk" / "SKILL.md").read_text() == SKILL


def test_a_command_is_marked_unless_it_worked_or_a_file_of_the_project_names_it(store, brief):
    text = f"{SKILL}3. Run `make sign`, then `make announce`.\n4. Run `make wipe-registry`.\n"
    [item_id] = answer(store, brief, written(brief, text)).proposed
    payload = queue.get(store, item_id).payload
    assert payload["unproven"] == ["make wipe-registry"]
    assert "`make wipe-registry`" in payload["note"]


def test_an_invalid_skill_and_one_that_was_rejected_are_refused(store, brief):
    assert "not a valid SKILL.md" in refusal(store, brief, written(brief, "1. Publish it."))
    assert "one of the runs" in refusal(store, brief, proposal("skill", SKILL, citing(brief, "on a Friday")))
    [item_id] = answer(store, brief, written(brief)).proposed
    queue.decide(store, item_id, Answer("reject"))
    assert "rejected" in refusal(store, brief, written(brief, SKILL.replace("publish-sdk", "ship-it")))


def test_a_skill_that_is_sent_again_is_said_to_replace_the_first(store, brief):
    [item_id] = answer(store, brief, written(brief)).proposed
    again = answer(store, brief, written(brief, f"{SKILL}3. Check the registry.\n"))
    assert (again.proposed, again.updated) == ([], [item_id])


def test_checking_and_committing_get_no_brief(store, project):
    steps = [each for line in ("npm run lint", "git commit -m x", "git push") for each in ran(line)]
    for day in (1, 2, 3):
        converse(store, project, f"s{day}", "commit it", *steps, day=day)
    assert api.routines(store, str(project))
    assert brief_of(store, project, "skill") is None


@pytest.mark.parametrize("lines", [100, 1000])
def test_an_existing_skill_is_shown_whole_or_by_its_description_and_file(store, project, brief, lines):
    text = SKILL + "".join(f"- Mind the trap number {n}.\n" for n in range(lines))
    file = saved(project / ".claude" / "skills" / "publish-sdk" / "SKILL.md", text)
    import_paths(store, [file])
    [shown] = [each.text for each in brief_of(store, project, "skill").material if each.id[0] == "s"]
    assert (
        shown == text.strip()
        if lines == 100
        else shown.endswith(f'ship it."\n[Its steps are not shown. All of it is in {file}.]')
    )


@pytest.mark.parametrize("lines", [0, 450])
def test_a_skill_that_waits_is_shown_in_another_routines_brief(store, project, brief, lines):
    text = SKILL + "- Mind the trap.\n" * lines
    answer(store, brief, written(brief, text))
    for day in (4, 5, 6):
        converse(store, project, f"s{day}", "put the site live", *ran("wrangler deploy"), day=day)
    [shown] = [each.text for each in brief_of(store, project, "skill").material if each.id[0] == "s"]
    assert "name: publish-sdk" in shown
    assert shown.endswith("It waits in the Inbox.]")
    assert (text.strip() in shown) == (not lines)


def test_a_skill_of_another_name_never_overwrites_the_persons_own(store, project, brief):
    own = SKILL.replace("publish-sdk", "audit-sdk")
    import_paths(store, [file := saved(project / ".claude" / "skills" / "audit-sdk" / "SKILL.md", own)])
    [item_id] = answer(store, brief, written(brief)).proposed
    assert "It may overlap your skill audit-sdk." in queue.get(store, item_id).payload["note"]
    queue.decide(store, item_id, Answer("approve", folders=[file.parents[1]]))
    assert (file.read_text(), (file.parents[1] / "publish-sdk" / "SKILL.md").read_text()) == (own, SKILL)


def test_a_projects_skill_with_no_front_matter_can_be_updated(store, project, brief):
    file = saved(project / ".claude" / "skills" / "publish-sdk" / "SKILL.md", "Run `npm publish`.\n")
    import_paths(store, [file])
    queue.decide(store, answer(store, brief, written(brief)).proposed[0], Answer("approve"))
    assert file.read_text() == SKILL


def test_a_projects_skill_that_lists_its_tools_in_brackets_can_be_updated(store, project, brief):
    text = SKILL.replace("\n---\n", "\nallowed-tools: [Read, Bash]\n---\n")
    import_paths(store, [file := saved(project / ".claude" / "skills" / "publish-sdk" / "SKILL.md", text)])
    [item_id] = answer(store, brief, written(brief, text := f"{text}3. Check the registry.\n")).proposed
    queue.decide(store, item_id, Answer("approve"))
    assert file.read_text() == text


@pytest.mark.parametrize("first", ["waits", "approve", "reject"])
def test_a_new_skill_and_an_update_for_one_routine_stay_apart(store, project, brief, first):
    own, folder = SKILL.replace("publish-sdk", "audit-sdk"), project / ".claude" / "skills"
    import_paths(store, [saved(folder / "audit-sdk" / "SKILL.md", own)])
    [new] = answer(store, brief, written(brief)).proposed
    if first != "waits":
        queue.decide(store, new, Answer(first, folders=[folder]))
    [update] = answer(store, brief, written(brief, own := f"{own}3. Count the files.\n")).proposed
    if first == "waits":
        queue.decide(store, new, Answer("approve", folders=[folder]))
    if first == "reject":
        assert "rejected" in refusal(store, brief, written(brief))
    queue.decide(store, update, Answer("approve"))
    assert {each.read_text() for each in folder.glob("*/SKILL.md")} == {own, *[SKILL] * (first != "reject")}
