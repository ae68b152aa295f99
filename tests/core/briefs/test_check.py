import json

import pytest

from mnemoscope.curation import edits
from mnemoscope.importing.importer import import_paths
from mnemoscope.review import queue
from mnemoscope.review.items import Answer
from mnemoscope.store import memories
from mnemoscope.upkeep.runner import maintain
from tests.core.briefs.answering import answer, brief_of, citing, proposal, refusal
from tests.core.models.endpoint import Reply, completion, serving
from tests.core.sources.transcript_rows import saved

GUIDE = "## Limits\n\n- Sessions expire after 24 hours.\n- Orders are kept in memory only.\n"
PROOF = {"file": "src/config.ts", "quote": "SESSION_HOURS = 12"}


@pytest.fixture
def brief(store, shop):
    saved(shop / "src" / "config.ts", "// Settings\n\nexport const SESSION_HOURS  = 12;\n")
    files = saved(shop / "CLAUDE.md", GUIDE), saved(shop / "AGENTS.md", "Orders survive a restart.\n")
    import_paths(store, files)
    return brief_of(store, shop, "check")


def clash(brief):
    return proposal(
        "contradiction", "Whether orders last.", *(citing(brief, q) for q in ("in memory", "survive"))
    )


def test_each_fact_is_shown_with_its_place(brief):
    assert "Sessions expire after 24 hours.\n[CLAUDE.md:3; Limits]" in [
        piece.text for piece in brief.material
    ]


def test_a_contradiction_waits_with_its_author_and_stays_decided(store, brief):
    [item_id] = answer(store, brief, clash(brief)).proposed
    maintain(store, steps=["review"])
    [item] = queue.pending(store, "contradiction")
    assert (item.payload["reason"], item.payload["author"]) == ("Whether orders last.", "Tester")
    queue.decide(store, item_id, Answer("both"))
    assert "decided by the person" in refusal(store, brief, clash(brief))


def test_a_pair_needs_two_facts_as_they_were_shown(store, brief):
    assert "exactly two" in refusal(store, brief, proposal("duplicate", "Same.", citing(brief, "survive")))
    edits.edit(store, brief.material[0].memory_ids[0], "Orders are lost in a restart.")
    assert "reworded" in refusal(store, brief, clash(brief))


def test_a_changed_fact_is_checked_again_beside_those_on_its_subject(store, shop, brief):
    answer(store, brief)
    assert brief_of(store, shop, "check") is None
    edits.edit(store, brief.material[0].memory_ids[0], "Orders outlive a restart.")
    shown = [(piece.id, piece.text.partition("\n")[0]) for piece in brief_of(store, shop, "check").material]
    assert shown == [("f1", "Orders outlive a restart."), ("n2", "Orders are kept in memory only.")]


@pytest.mark.parametrize(
    ("proof", "reason"),
    [
        (PROOF | {"quote": "SESSION_HOURS = 6"}, "src/config.ts does not say"),
        (PROOF | {"file": "src/gone.ts"}, "not a file of this project"),
        (PROOF | {"file": "../outside.ts"}, "not a file of this project"),
        (PROOF | {"file": "link.ts"}, "not a file of this project"),
        (PROOF | {"file": "x" * 500}, "x…"),
        ({"file": "CLAUDE.md", "quote": "Sessions expire"}, "Also cite the `file`"),
    ],
)
def test_a_stale_claim_needs_proof_from_the_projects_own_files(store, shop, brief, proof, reason):
    (shop / "link.ts").symlink_to(saved(shop.parent / "outside.ts", "SESSION_HOURS = 12"))
    assert reason in refusal(store, brief, proposal("stale", "It is 12.", citing(brief, "24 hours"), proof))


def test_the_endpoint_answers_the_same_briefs_once(store, brief):
    with serving(store) as endpoint:
        endpoint.answers = [completion({"proposals": [clash(brief), proposal("stale", "It is 12.", PROOF)]})]
        report = maintain(store, steps=["briefs"])
        maintain(store, steps=["briefs"])
    [question] = endpoint.requests
    assert question["messages"][0]["content"].startswith(brief.instructions)
    assert json.loads(question["messages"][1]["content"]) == brief.to_json()["material"]
    assert [item.payload["author"] for item in queue.pending(store)] == ["The language model tiny"]
    assert "Refused 1 proposal" in report.warnings[0]


@pytest.mark.parametrize("reply", [Reply(401), Reply(200, b"garbage"), completion({"links": "many"})])
def test_a_failing_endpoint_leaves_the_brief_and_says_why(store, shop, brief, reply):
    with serving(store) as endpoint:
        endpoint.answers = [reply]
        assert "left for the next run" in maintain(store, steps=["briefs"]).warnings[0]
    assert brief_of(store, shop, "check").id == brief.id


def test_the_endpoint_checks_no_facts_when_the_setting_says_none(store, brief):
    store.change_settings({"review.judged_per_run": 0})
    with serving(store) as endpoint:
        maintain(store, steps=["briefs"])
    assert endpoint.requests == []


def test_a_stale_claim_waits_with_its_proof_and_is_corrected_only_on_approval(store, shop, brief):
    mended = "Sessions expire after 12 hours."
    given = proposal("stale", "It is 12.", citing(brief, "24 hours"), PROOF, correction=mended)
    [item_id] = answer(store, brief, given).proposed
    maintain(store)
    [item] = queue.pending(store, "stale")
    assert item.payload["quotes"][1] == PROOF | {"line": 3}
    assert "already waits" in refusal(store, brief, given)
    assert "24 hours" in memories.get(store, item.memory_ids[0]).text
    queue.decide(store, item_id, Answer("approve"))
    assert memories.get(store, item.memory_ids[0]).statement == mended
    assert (shop / "CLAUDE.md").read_text() == GUIDE


def test_a_quotation_that_looks_like_a_secret_is_kept_masked_and_a_text_with_one_is_refused(
    store, shop, brief
):
    line = 'DB_PASSWORD = "hunter2hunter2"'
    saved(shop / "src" / "db.ts", line)
    evidence = citing(brief, "24 hours"), {"file": "src/db.ts", "quote": line}
    reason = refusal(store, brief, proposal("stale", f"It is {line}.", *evidence))
    assert "It is DB_PASSWORD" in reason
    [item_id] = answer(store, brief, proposal("stale", "It is 12.", *evidence)).proposed
    item = queue.get(store, item_id)
    assert "DB_PASSWORD" in item.preview
    assert "hunter2" not in f"{item}{reason}"


def test_facts_that_one_line_disproves_are_one_item_that_names_the_wrong_words(store, brief):
    first = proposal("stale", "It is 12.", citing(brief, "24 hours"), PROOF)
    second = proposal("stale", "It is 12.", citing(brief, "survive"), PROOF)
    [item_id] = answer(store, brief, first).proposed
    result = answer(store, brief, second)
    assert (result.proposed, result.updated) == ([], [item_id])
    [item] = queue.pending(store, "stale")
    assert item.title == "“24 hours” is out of date. It is 12."
    queue.decide(store, item_id, Answer("reject"))
    assert "decided by the person" in refusal(store, brief, second)


def test_a_fact_without_a_correction_is_archived_and_not_with_those_that_have_one(store, brief):
    unchanged = proposal(
        "stale", "No.", citing(brief, "survive"), PROOF, correction="Orders survive a restart."
    )
    assert "changes nothing" in refusal(store, brief, unchanged)
    mended = proposal(
        "stale", "It is 12.", citing(brief, "24 hours"), PROOF, correction="They last 12 hours."
    )
    _, removal = answer(store, brief, mended, unchanged | {"correction": ""}).proposed
    [fact] = queue.get(store, removal).memory_ids
    queue.decide(store, removal, Answer("approve"))
    assert memories.get(store, fact).status == "archived"


def test_a_few_words_of_a_long_block_can_be_mended_but_the_block_not_be_removed_unseen(store, shop, brief):
    block = (
        "```sh\nserve --port 8080\n"
        + "".join(f"step_{n} --quietly\n" for n in range(200))
        + "stop --now\n```"
    )
    answer(store, brief)
    import_paths(store, [saved(shop / "GEMINI.md", block)])
    brief = brief_of(store, shop, "check")
    wrong = citing(brief, "--port 8080")
    assert "`should_be`" in refusal(store, brief, proposal("stale", "No.", wrong, PROOF))
    often = citing(brief, "--quietly", should_be="-q")
    assert "stands 200 times" in refusal(store, brief, proposal("stale", "No.", often, PROOF))
    both = wrong | {"should_be": "--port 9090"}, citing(brief, "stop --now", should_be="halt")
    [item_id] = answer(store, brief, proposal("stale", "It moved.", *both, PROOF)).proposed
    [fact] = (item := queue.get(store, item_id)).memory_ids
    assert "Corrected:\n    serve --port 9090\n    halt\n" in item.preview
    queue.decide(store, item_id, Answer("approve"))
    assert memories.get(store, fact).statement == block.replace("8080", "9090").replace("stop --now", "halt")


def test_a_misplaced_mending_is_not_taken_for_a_removal(store, brief):
    wrong, mending = citing(brief, "24 hours"), {"should_be": "12 hours"}
    for given in (
        proposal("stale", "No.", wrong, PROOF | mending),
        proposal("stale", "No.", wrong, PROOF) | mending,
    ):
        assert "belongs in the evidence" in refusal(store, brief, given)
