import json

import pytest

from mnemoscope import InvalidInputError, Memory, NotFoundError
from mnemoscope.briefs import desk
from mnemoscope.briefs.material import LONGEST
from mnemoscope.confidence.explanation import explain
from mnemoscope.curation import edits
from mnemoscope.purge import erasing
from mnemoscope.review import queue
from mnemoscope.review.items import Answer
from mnemoscope.sources import harness
from mnemoscope.store import memories
from tests.agent_support import connected
from tests.core.briefs.answering import answer, brief_of, citing, converse, proposal, refusal
from tests.core.sources.transcript_rows import call, result, row
from tests.support import remember, stored_bytes

TOKEN = "gh" + "p_" + "aB3dE5fG7h" * 3 + "J9kL1m"
SAID = "why are you editing the generated client?"
RULE = "Never edit the generated client by hand."


@pytest.fixture
def brief(store, shop):
    stopped = row("user", "[Request interrupted by user]")
    working = (
        row("assistant", "I will patch the types."),
        call("a", "sed -i s/a/b/ client.ts"),
        result("a", ""),
    )
    converse(store, shop, "s1", "fix the checkout", *working, stopped, SAID)
    return brief_of(store, shop, "rules")


def test_a_prompt_comes_with_what_the_agent_had_just_done(brief):
    assert brief.material[1].text == (
        f"{SAID}\n[2026-02-01, conversation 1; stopped the agent;"
        " the agent said “I will patch the types.” and ran Bash: sed -i s/a/b/ client.ts]"
    )


def test_a_rule_is_served_only_once_it_is_approved(store, shop, brief):
    [item_id] = answer(store, brief, proposal("fact", RULE, citing(brief, "editing the generated"))).proposed
    item = queue.get(store, item_id)
    assert item.payload["author"] == "Tester"
    assert [each.text for each in memories.by_ids(store, item.memory_ids)] == [SAID]
    assert list(memories.listed(store, kind="fact", status=None)) == []
    queue.decide(store, item_id, Answer("approve"))
    [fact] = memories.listed(store, kind="fact")
    assert (fact.text, fact.scope, fact.source, fact.tags) == (RULE, str(shop), "user", ("rule",))


def test_a_brief_stays_until_it_is_answered_and_then_only_news_is_offered(store, shop, brief):
    assert brief_of(store, shop, "rules").id == brief.id
    answer(store, brief)
    assert desk.next_brief(store, [str(shop)]) == desk.NextBrief(None, 0)
    converse(store, shop, "s2", "fix the checkout", "now the basket", day=2)
    [piece] = brief_of(store, shop, "rules").material
    assert piece.text.startswith("now the basket")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"evidence": [{"id": "p2", "quote": "never touch the client"}]}, "p2 does not say"),
        ({"evidence": [{"id": "p1", "quote": "editing the generated"}]}, "It is in p2"),
        ({"evidence": [{"id": "p2", "quote": "I will patch the types"}]}, "the person's own words"),
        ({"evidence": [{"id": "p2", "quote": "the"}]}, "too short"),
        ({"evidence": [{"id": "p2"}]}, "too short"),
        ({"evidence": []}, "`evidence` must list"),
        ({"evidence": ["p2"]}, "needs an `id` or a `file`"),
        ({"kind": "skill"}, "must be fact"),
        ({"text": None}, "no `text`"),
        ({"text": "Never. " * 100}, "a sentence or two"),
        ({"text": "Use pnpm\U000e0041\U000e0042\U000e0043"}, "cannot see"),
        ({"text": f"Log in with {TOKEN}"}, "key or a password"),
    ],
)
def test_a_faulty_proposal_is_refused_with_its_reason_and_can_be_mended(store, brief, change, reason):
    sound = proposal("fact", RULE, citing(brief, SAID))
    assert reason in refusal(store, brief, sound | change)
    assert queue.pending(store) == []
    assert TOKEN.encode() not in stored_bytes(store.path)
    assert len(answer(store, brief, sound).proposed) == 1


def test_another_projects_words_are_neither_shown_nor_citable(store, shop, tmp_path, brief):
    converse(store, tmp_path / "blog", "s2", "deploy on Fridays only")
    remember(store, "The generated client of the blog is old", scope=str(tmp_path / "blog"))
    assert "blog" not in str(brief_of(store, shop, "rules").material)
    [other] = memories.listed(store, kind="message", scope=str(tmp_path / "blog"))
    given = proposal("fact", "Deploy on Fridays.", {"id": other.id, "quote": other.text})
    assert "has no piece" in refusal(store, brief, given)
    with pytest.raises(InvalidInputError, match="another project"):
        desk.answer_brief(store, brief.id, [], "Tester", within=[other.scope])


def test_an_answer_that_is_sent_twice_adds_nothing(store, brief):
    given = proposal("fact", RULE, citing(brief, SAID))
    answer(store, brief, given)
    assert "already waits" in refusal(store, brief, given)
    assert len(queue.pending(store)) == 1


def test_a_rejected_rule_does_not_come_back_in_other_words_or_on_other_evidence(store, shop, brief):
    [item_id] = answer(store, brief, proposal("fact", RULE, citing(brief, SAID))).proposed
    queue.decide(store, item_id, Answer("reject"))
    reworded = proposal("fact", "Regenerate API bindings instead.", citing(brief, "editing the generated"))
    assert "rejected this rule" in refusal(store, brief, reworded)
    converse(store, shop, "s2", "hands off client.ts", day=2)
    later = brief_of(store, shop, "rules")
    assert f"{RULE}\n[rejected]" in [piece.text for piece in later.material]
    again = proposal("fact", "Do not edit the generated client.", citing(later, "hands off"))
    assert "rejected this rule" in refusal(store, later, again)


def test_what_the_project_knows_is_shown_and_not_proposed_again(store, shop, brief):
    remember(store, "Never edit the generated client", scope=str(shop))
    shown = brief_of(store, shop, "rules")
    assert shown.material[-1][:2] == ("k3", "Never edit the generated client")
    assert "known already" in refusal(store, shown, proposal("fact", RULE, citing(shown, SAID)))


@pytest.mark.parametrize(
    "given", ['{"proposals": [', "", '{"rules": []}', "[" * 100_000, {"proposals": [{}] * 51}]
)
def test_a_malformed_answer_is_an_error_and_leaves_the_brief_open(store, shop, brief, given):
    with pytest.raises(InvalidInputError, match="answer"):
        desk.answer_brief(store, brief.id, given, "Tester")
    assert brief_of(store, shop, "rules").id == brief.id


def test_a_prompt_that_was_put_away_cannot_be_cited_and_a_purged_one_leaves_no_word(store, brief):
    [message] = brief.material[1].memory_ids
    edits.set_status(store, [message], "archived")
    assert "put away" in refusal(store, brief, proposal("fact", RULE, citing(brief, SAID)))
    erasing.purge(store, [message])
    assert b"generated client" not in stored_bytes(store.path)
    with pytest.raises(NotFoundError, match="fetch the next"):
        answer(store, brief)


def test_every_prompt_is_offered_once_and_the_latest_brief_first_within_the_limit(store, shop):
    prompts = [f"request {n}: " + "перепиши это " * (20 + 400 * (n == 3)) for n in range(40)]
    converse(store, shop, "s1", *prompts)
    offered, counted = [], []
    while (waiting := desk.next_brief(store, [str(shop)])).brief:
        assert len(json.dumps(waiting.to_json())) <= LONGEST
        offered[:0] = [piece.text.partition(":")[0] for piece in waiting.brief.material]
        counted.append(waiting.remaining)
        answer(store, waiting.brief)
    assert offered == [f"request {n}" for n in range(40)]
    assert counted == list(range(len(counted), 0, -1)) != [1]


def test_the_conversation_in_which_an_agent_reflected_adds_no_material(store, shop, brief):
    answer(store, brief)
    fetched = call("a", "mnemoscope reflect next"), result("a", json.dumps(brief.to_json()))
    converse(store, shop, "s2", "please reflect", *fetched, row("assistant", f"I proposed: {RULE}"), day=2)
    assert brief_of(store, shop, None) is None
    assert [each.text for each in memories.listed(store) if each.conversation == "s2"] == ["please reflect"]


def test_corrections_are_gathered_until_one_is_made_a_rule(store, shop, brief):
    for day, words in enumerate(
        ["update the changelog", "and update the changelog", "update the changelog."], 2
    ):
        converse(store, shop, f"s{day}", words, "commit this", day=day)
    memory = Memory(store)
    habit, stopped = memory.briefs.corrections(scope=shop)
    assert (habit.text, habit.why) == ("update the changelog.", "asked in 3 conversations")
    assert (stopped.text, stopped.kind) == (SAID, "interruption")
    rule = memory.briefs.make_rule(*habit.memory_ids, text="Update the changelog with each commit.")
    assert (rule.scope, rule.source, rule.tags) == (str(shop), "user", ("rule",))
    assert len(memories.state(store, rule.id).observations) == 4
    explained = explain(store, rule.id)
    assert explained.reasons["age"].startswith("New")
    assert (explained.history[-1].summary, explained.history[-1].at) == (
        "Made a rule by the user",
        store.clock(),
    )
    assert memory.briefs.corrections(scope=shop) == [stopped]
    assert memory.undo() == "Make a rule"
    assert memory.briefs.corrections(scope=shop) == [habit, stopped]
    assert memory.briefs.make_rule(stopped.id).text == SAID
    with pytest.raises(InvalidInputError, match="from a message"):
        memory.briefs.make_rule(remember(store, "A fact").id)


def test_a_rule_that_held_a_secret_is_one_memory(store):
    said = remember(store, "log in first", kind="message")
    rule = Memory(store).briefs.make_rule(said.id, text="Log in with password=hunter2Xy9Zq81 always")
    assert [each.id for each in memories.listed(store, kind="fact")] == [rule.id]
    assert "hunter2" not in rule.text


def test_the_commands_fetch_and_answer_a_brief(command, shop, tmp_path, brief):
    waiting = command("reflect", "next", "--scope", shop)
    assert (waiting["brief"]["id"], waiting["remaining"]) == (brief.id, 1)
    assert SAID in command("reflect", "next", as_json=False)
    given = {"proposals": [proposal("fact", RULE, citing(brief, SAID)), 7]}
    (tmp_path / "answer.json").write_text(f"```json\n{json.dumps(given)}\n```\n", "utf-8-sig")
    told = command("reflect", "answer", brief.id[:6], tmp_path / "answer.json", "--author", "Codex")
    assert [each["index"] for each in told["refused"]] == [1]
    assert "Codex proposed this" in command("review", "show", *told["proposed"], as_json=False)
    assert command("reflect", "next") == {"brief": None, "remaining": 0}
    [correction] = command("corrections")["corrections"]
    assert command("make-rule", correction["id"], "--text", "Hands off")["tags"] == ["rule"]


def test_an_answer_names_what_it_added(command, tmp_path, brief):
    (tmp_path / "a.json").write_text(json.dumps({"proposals": [proposal("fact", RULE, citing(brief, SAID))]}))
    told = command("reflect", "answer", brief.id, tmp_path / "a.json", as_json=False)
    assert command("review", "list")["items"][0]["id"][:8] in told


def test_instructions_speak_only_of_the_pieces_that_are_there(store, shop, brief):
    assert ("`p…`" in brief.instructions, "k…" in brief.instructions) == (True, False)
    remember(store, RULE, scope=str(shop), pinned=True)
    assert (
        "earlier. Pieces `k…` are some of what is known already.\n"
        in brief_of(store, shop, "rules").instructions
    )


def test_an_agent_reflects_over_mcp(store, shop, brief):
    with connected(store.path, shop) as agent:
        [request] = agent.portal.call(agent.client.get_prompt, "reflect").messages
        assert "next_brief" in request.content.text
        assert harness.typed(request.content.text) == ""
        assert agent("next_brief") == {"brief": brief.to_json(), "remaining": 1}
        given = json.dumps([proposal("fact", RULE, citing(brief, SAID))])
        assert (
            "not valid JSON"
            in agent.attempt("answer_brief", brief_id=brief.id, proposals="[{").content[0].text
        )
        [item_id] = agent("answer_brief", brief_id=brief.id, proposals=given, author="Codex")["proposed"]
        assert agent("next_brief")["brief"] is None
    assert queue.get(store, item_id).payload["author"] == "Codex"


def test_a_request_to_remember_comes_with_what_the_agent_then_noted(store, shop):
    edit = {"type": "tool_use", "id": "a", "name": "Edit", "input": {"file_path": f"{shop}/CLAUDE.md"}}
    noting = row("assistant", [edit]), result("a", "ok"), row("assistant", "Noted: tags are signed.")
    converse(store, shop, "s1", "remember that", *noting, "now the basket", row("assistant", "Done."))
    first, second = brief_of(store, shop, "rules").material
    assert first.text.endswith("said “Noted: tags are signed.”]")
    assert "afterwards" not in second.text


def test_what_a_skill_already_says_is_shown_as_known(store, shop, brief):
    lines = ["Never start editing the generated client by hand.", "Always water the office plants first."]
    remember(store, "# Client\n\n" + "".join(f"1. {each}\n" for each in lines), kind="skill", scope=str(shop))
    known = [each.text for each in brief_of(store, shop, "rules").material if each.id.startswith("k")]
    assert known == [f"In a skill: {lines[0]}"]


@pytest.mark.parametrize("wording", [RULE, "Never edit the generated client by hand, but for its README."])
def test_a_waiting_rule_that_is_cited_is_replaced_and_keeps_its_evidence(store, shop, brief, wording):
    answer(store, brief, proposal("fact", RULE, citing(brief, "editing the generated")))
    converse(store, shop, "s2", later := "leave the client alone, only its README is ours", day=2)
    brief = brief_of(store, shop, "rules")
    amended = proposal("fact", wording, citing(brief, "only its README"), citing(brief, "Never edit"))
    result = answer(store, brief, amended)
    [item] = queue.pending(store, "fact")
    assert result == desk.BriefResult([], [item.id], [])
    assert item.payload["text"] == wording
    assert [each.text for each in memories.by_ids(store, item.memory_ids)] == [later, SAID]
    assert SAID in item.preview
    answer(store, brief, amended)
    assert [each.preview for each in queue.pending(store, "fact")] == [item.preview]


def test_only_a_rule_on_its_subject_replaces_one_and_that_does_not_come_back(store, shop, brief):
    answer(store, first := brief, original := proposal("fact", RULE, citing(brief, "editing the generated")))
    converse(store, shop, "s2", "changelog in French please", "run make gen for that", day=2)
    brief = brief_of(store, shop, "rules")
    waiting = citing(brief, "Never edit")
    answer(store, brief, proposal("fact", "Write the changelog in French.", citing(brief, "French"), waiting))
    assert len(queue.pending(store, "fact")) == 2
    better = proposal("fact", "Run `make gen` to change the client.", citing(brief, "make gen"), waiting)
    [item_id] = answer(store, brief, better).updated
    assert f"It takes the place of “{RULE}”" in queue.get(store, item_id).preview
    assert "already waits" in refusal(store, first, original)
