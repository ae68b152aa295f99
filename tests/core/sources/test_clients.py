"""Transcripts as each client writes them, with all that is not the person's or the agent's own."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from mnemoscope.errors import InvalidInputError
from mnemoscope.importing.importer import import_paths
from mnemoscope.sources.harness import own_job
from mnemoscope.upkeep.runner import maintain
from tests.core.sources.transcript_rows import call, codex, lines, result, row, saved, stored, texts


@pytest.fixture(params=["at once", "line by line"])
def read(request, store, tmp_path):
    """A transcript must give the same whether it is read whole or watched while it is written."""

    def run(*rows):
        path = saved(tmp_path / "t.jsonl", lines(*rows[:1] if request.param == "line by line" else rows))
        import_paths(store, [path], watch=True)
        for count in range(2, len(rows) + 1) if request.param == "line by line" else ():
            saved(path, lines(*rows[:count]))
            maintain(store, steps=["watch"])
        assert import_paths(store, [path]).added == 0

    return run


def queue(operation, content=None):
    queued = {"type": "queue-operation", "operation": operation, "sessionId": "s1", "content": content}
    return queued | {"timestamp": datetime.now(UTC).isoformat()}


def prompts(store):
    return [(each.text, each.details.get("interjection")) for each in stored(store) if each.source == "user"]


def calls(store):
    found = (each for each in stored(store) if each.kind == "tool_call")
    return [(each.details.get("command", each.text), each.details["outcome"]) for each in found]


def test_a_queued_prompt_is_the_persons_and_is_stored_once(store, read):
    read(
        row("user", "fix the build"),
        queue("enqueue", "use a new branch"),
        queue("enqueue", '{"task_id":"b1"}'),
        queue("remove"),
        row("assistant", "Branching."),
        queue("enqueue", "never mind"),
        queue("popAll", "never mind"),
        queue("enqueue", "then commit"),
        queue("dequeue"),
        row("user", "then commit"),
    )
    assert prompts(store) == [
        ("fix the build", None),
        ("use a new branch", "during_turn"),
        ("then commit", None),
    ]


def test_a_prompt_that_never_left_the_queue_is_stored_once_it_is_old(store, read):
    read(row("user", "install"), queue("enqueue", "use pnpm") | {"timestamp": "2026-02-01T09:00:05Z"})
    assert texts(store) == ["install", "use pnpm"]


def test_a_queued_prompt_that_is_also_attached_is_stored_once(store, read):
    attachment = {"type": "queued_command", "commandMode": "prompt", "prompt": "use pnpm"}
    read(
        row("user", "install"),
        queue("enqueue", "use pnpm"),
        queue("remove"),
        row("attachment", "", attachment=attachment),
        row("assistant", "Will do."),
    )
    assert prompts(store) == [("install", None), ("use pnpm", "during_turn")]


def test_each_way_of_stepping_in_is_told_apart(store, read):
    hint = "Note: The user's next message may contain a correction or preference."
    answered = 'User has answered your questions: "Where?"="on staging" user notes: on staging. You can now'
    read(
        call("a", "git push"),
        result(
            "a", f"The user doesn't want to proceed, the user said:\nnot to main\n\n{hint}", is_error=True
        ),
        row("user", "Unknown skill: effort"),
        row("user", "[Request interrupted by user]"),
        row("user", "wrong folder"),
        call("b", "npm i"),
        result("b", "PreToolUse:Bash hook error: use pnpm", is_error=True),
        row("assistant", [{"type": "tool_use", "id": "c", "name": "AskUserQuestion", "input": {}}]),
        result("c", f"{answered} continue with the user's answers in mind."),
    )
    assert prompts(store) == [
        ("not to main", "refusal"),
        ("wrong folder", "interruption"),
        ("on staging", "answer"),
    ]
    assert calls(store)[:2] == [("git push", "refused"), ("npm i", "refused")]


def test_only_the_persons_part_of_a_prompt_is_kept(store, read):
    read(
        row(
            "user",
            "<system_instruction>\nYou are working inside Conductor\n</system_instruction>\n\nMake a PR",
        ),
        row("user", "<command-name>/quick</command-name>\n<command-args>put the footer back</command-args>"),
        row("user", "<command-name>/model</command-name>\n<command-args>opus</command-args>"),
        row("user", "<mnemoscope>\nAlways sign tags.\n</mnemoscope>"),
        row("user", "This session is being continued from a previous conversation that ran out of context."),
    )
    assert texts(store) == ["Make a PR", "/quick put the footer back"]


def test_the_error_of_a_piped_command_can_be_read(store, read):
    read(call("a", "make | tail"), result("a", "ok\n" * 100 + "error: no rule for lint\n" + "ok\n" * 100))
    assert "error: no rule for lint" in stored(store)[0].details["outputs"]


def test_a_turn_of_reflecting_and_a_recall_are_no_evidence(store, read):
    read(
        row("user", "reflect"),
        call("a", "mnemoscope --json reflect next"),
        result("a", "Always sign tags"),
        call("b", "git tag -l"),
        result("b", "v1"),
        row("assistant", "I proposed: always sign tags."),
        row("user", "now release"),
        row("assistant", [{"type": "tool_use", "id": "c", "name": "mcp__mnemoscope__recall", "input": {}}]),
        result("c", "Always sign tags"),
        call("d", "make release"),
        result("d", "done\n<mnemoscope>\nA lesson\n</mnemoscope>"),
    )
    assert texts(store) == ["reflect", "now release", "Bash: make release"]
    assert stored(store)[-1].details["outputs"] == "done"


@pytest.mark.parametrize(
    ("tool", "command", "job"),
    [
        ("mcp_mnemoscope_next_brief", "", "next_brief"),
        ("mnemoscope_recall", "", "recall"),
        ("Bash", "cd a && X=1 /opt/bin/mnemoscope --store a.db reflect answer 1 -", "reflect"),
        ("Bash", "uv run mnemoscope recall x", "recall"),
        ("Bash", "cd mnemoscope && pytest core/mnemoscope tests", ""),
        ("Bash", "grep -r mnemoscope src", ""),
    ],
)
def test_mnemoscopes_own_calls_are_known(tool, command, job):
    assert own_job(tool, command) == job


def said(text, second=0):
    return codex("response_item", second, type="message", role="user", content=[{"text": text}])


def script(call_id, source):
    return codex("response_item", type="custom_tool_call", name="exec", call_id=call_id, input=source)


def ran(name, command, code):
    item = {"type": "CommandExecution", "id": f"exec-{name}", "command": ["bash", "-lc", command]}
    status = {"status": "failed" if code else "completed", "exit_code": code, "aggregated_output": "said"}
    return codex("event_msg", type="item_completed", item=item | status)


def ended(call_id, output):
    return codex("response_item", type="custom_tool_call_output", call_id=call_id, output=output)


def test_codex_gives_each_command_of_a_script_with_its_own_end(store, read):
    read(
        codex("session_meta", id="t1", cwd="/w/shop"),
        script("a", "for (const cmd of steps) await tools.exec_command({cmd})"),
        ran("1", "make lint", 0),
        ran("2", "make test", 2),
        ended("a", "Script completed\nOutput:\n"),
        script("b", "text(await tools.exec_command({cmd:`npm i`}))"),
        ended("b", "Script failed\nOutput:\nScript error:\nCommand blocked by PreToolUse hook: use pnpm"),
        script("c", "text(await tools.exec_command({cmd:'ls it\\'s'}))"),
        ended("c", 'Script completed\nOutput:\n{"exit_code":2,"output":"no"}'),
        script("d", "text(await tools.mcp__mnemoscope__recall({query:'x'}))"),
        ended("d", "Script completed\nOutput:\nAlways sign tags"),
        said('<hook_prompt hook_run_id="stop:0">Always save.</hook_prompt>'),
    )
    assert calls(store) == [
        ("make lint", "ok"),
        ("make test", "failed"),
        ("npm i", "refused"),
        ("ls it's", "failed"),
    ]
    assert prompts(store) == []


@pytest.mark.parametrize(
    "own_turn", [codex("turn_context", turn_id="019f2000-0000-7000"), codex("event_msg", 30, type="other")]
)
def test_a_codex_fork_leaves_its_parents_rows_to_the_parent(store, read, own_turn):
    read(
        codex("session_meta", id="019f1000-0000-7000", cwd="/w/shop"),
        codex("session_meta", id="019f0000-0000-7000", cwd="/w/shop"),
        codex("turn_context", turn_id="019f0001-0000-7000"),
        said("release it"),
        own_turn,
        said("what changed?"),
    )
    assert texts(store) == ["what changed?"]


def gemini_call(command, status, **response):
    called = {"id": command, "name": "run_shell_command", "args": {"command": command}, "status": status}
    called["result"] = [{"functionResponse": {"response": response}}]
    return {"id": f"m-{command}", "type": "gemini", "content": "", "toolCalls": [called]}


@pytest.mark.parametrize("suffix", ["jsonl", "json"])
def test_a_gemini_chat_gives_the_last_writing_of_each_message(store, tmp_path, suffix):
    header = {"sessionId": "g1", "projectHash": "00"}
    messages = [
        {"id": "0", "type": "user", "content": [{"text": "<session_context>x</session_context>"}]},
        {"id": "1", "type": "user", "content": [{"text": "<hook_context>x</hook_context>\n\nlist it"}]},
        gemini_call("ls x", "scheduled"),
        gemini_call("ls x", "success", output="<untrusted_context>\nOutput: no x\nExit Code: 2\n"),
        gemini_call("npm i", "error", error="Tool execution blocked: use pnpm"),
        {"id": "2", "type": "gemini", "content": "There"},
        {"id": "2", "type": "gemini", "content": "There is none."},
    ]
    saved(tmp_path / "shop" / ".project_root", "/w/shop\n")
    whole = json.dumps(header | {"messages": messages}, indent=2)
    content = whole if suffix == "json" else lines(header, *messages, {"$set": {"lastUpdated": "x"}})
    import_paths(store, [saved(tmp_path / "shop" / "chats" / f"session-1.{suffix}", content)])
    assert (texts(store)[0], texts(store)[-1], len(texts(store))) == ("list it", "There is none.", 4)
    assert calls(store) == [("ls x", "failed"), ("npm i", "refused")]
    assert stored(store)[1].details["outputs"] == "no x\nExit Code: 2"
    assert {(each.scope, each.conversation) for each in stored(store)} == {("/w/shop", "g1")}


def opencode_database(path, *parts):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(
            "PRAGMA journal_mode = wal; CREATE TABLE session (id, parent_id, directory, time_created);"
            "CREATE TABLE message (id, session_id, time_created, data);"
            "CREATE TABLE part (id, message_id, time_created, data);"
            "INSERT INTO session VALUES ('o1', NULL, '/w/shop', 0);"
        )
        for place, (role, part) in enumerate(parts):
            at = 1_770_000_000_000 + place
            database.execute(
                "INSERT INTO message VALUES (?, 'o1', ?, ?)", (place, at, f'{{"role":"{role}"}}')
            )
            database.execute("INSERT INTO part VALUES (?1, ?1, ?2, ?3)", (place, at, json.dumps(part)))
    return path


def test_opencodes_conversations_are_read_and_its_folder_is_left_as_it_was(store, tmp_path):
    def bash(command, **state):
        return "assistant", {"type": "tool", "tool": "bash", "state": {"input": {"command": command}} | state}

    refusal = "The user rejected permission to use this tool call with the following feedback: use pnpm"
    path = opencode_database(
        tmp_path / "opencode" / "opencode.db",
        ("user", {"type": "text", "text": "list it"}),
        ("user", {"type": "text", "text": "A plugin's words", "synthetic": True}),
        bash("ls x", status="completed", output="no x", metadata={"exit": 2}),
        bash("npm i", status="error", error=refusal),
        ("assistant", {"type": "text", "text": "Half a", "time": {"start": 1}}),
    )
    import_paths(store, [path])
    assert prompts(store) == [("list it", None), ("use pnpm", "refusal")]
    assert calls(store) == [("ls x", "failed"), ("npm i", "refused")]
    assert {(each.scope, each.conversation) for each in stored(store)} == {("/w/shop", "o1")}
    assert len(texts(store)) == 4
    assert list(path.parent.iterdir()) == [path]
    assert import_paths(store, [path]).added == 0


def test_a_database_without_opencodes_tables_is_refused(store, tmp_path):
    with closing(sqlite3.connect(tmp_path / "opencode.db")) as database:
        database.execute("CREATE TABLE account (token)")
    with pytest.raises(InvalidInputError, match="no such table: session"):
        import_paths(store, [tmp_path / "opencode.db"])
