import json
import subprocess
import sys

import pytest

from mnemoscope.store import journal
from tests.support import remember, run_process

MEMORY_KEYS = {
    "id",
    "text",
    "tier",
    "kind",
    "scope",
    "tags",
    "status",
    "pinned",
    "confidence",
    "up",
    "down",
    "at",
}


def test_remember_show_list_and_stats(command):
    fact = command(
        "remember", "We moved yesterday", "--at", "2025-03-12T23:30-08:00", "--scope", "shop", "--tag", "x"
    )
    assert fact.keys() >= MEMORY_KEYS
    shown = command("show", fact["id"][:6], "--as-of", "2025-03-13T07:30Z")
    assert shown["dates"] == [{"phrase": "yesterday", "start": "2025-03-11", "end": "2025-03-11"}]
    assert sum(each["delta"] for each in shown["factors"]) == pytest.approx(shown["confidence"]) == 1.6 / 3
    assert len(shown["history"]) == 1
    command("remember", "Use pnpm")
    assert [each["text"] for each in command("list", "--scope", "shop")["memories"]] == ["We moved yesterday"]
    assert len(command("list", "--limit", "1")["memories"]) == 1
    stats = command("stats")
    assert (stats["memories"], stats["by_tier"]["declarative"], stats["by_kind"]["fact"]) == (2, 2, 2)
    assert "prior" in command("show", fact["id"], as_json=False)


def test_curation_commands(command):
    memory_id = command("remember", "Use npm")["id"]
    assert command("feedback", memory_id, "down")["down"] == 1
    assert command("edit", memory_id, "Use pnpm")["id"] == memory_id
    assert command("tag", memory_id, "tools")["tags"] == ["tools"]
    assert [command(each, memory_id)["pinned"] for each in ("pin", "unpin")] == [True, False]
    assert [command(each, memory_id)["status"] for each in ("archive", "restore")] == ["archived", "active"]
    assert command("undo") == {"undone": "Restore 1 memory"}
    assert command("list")["memories"] == []
    assert command("redo") == {"redone": "Restore 1 memory"}
    assert command("purge", memory_id, "--yes")["purged"] == [memory_id]
    assert command("list", "--status", "all")["memories"] == []


def test_stored_text_cannot_drive_the_terminal(store, command):
    remember(store, "\x1b]0;title\x07 [bold]plain", kind="message")
    assert "\\x1b]0;title\\x07 [bold]plain" in command("list", "--status", "all", as_json=False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["show", "zz"], "No memory has the id 'zz'"), (["purge", "zz"], "--yes"), (["gui"], "no display")],
)
def test_a_failure_is_one_message(store, monkeypatch, arguments, message):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    done = run_process(store.path, *arguments)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert message in done.stderr
    assert journal.last_pos(store) == 0


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["show", "zz"], 1, "No memory"),
        (["recall", "port", "--scop", "x"], 2, "--scope"),
        (["lst"], 2, "lst"),
    ],
)
def test_a_failure_under_json_is_one_object_too(store, arguments, code, message):
    done = run_process(store.path, "--json", *arguments)
    assert (done.returncode, done.stderr) == (code, f"error: {json.loads(done.stdout)['error']}\n")
    assert message in done.stderr


def test_output_in_a_narrow_encoding_shows_escapes(store, monkeypatch):
    remember(store, "备份")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "\\u5907\\u4efd" in run_process(store.path, "list").stdout


def test_text_may_start_with_a_dash(command):
    fact = command("remember", "--force is risky", "--tag", "-x", "--scope=shop")
    assert (fact["text"], fact["tags"], fact["scope"]) == ("--force is risky", ["-x"], "shop")
    assert command("edit", fact["id"], "- hard --force")["text"] == "- hard --force"
    assert (
        len(command("recall", "-k3", "--force")["hits"]) == len(command("recall", "--", "-hard")["hits"]) == 1
    )
    assert "Usage" in command("recall", "--help", as_json=False)


def test_as_of_its_own_printed_time_a_memory_is_there(store, command):
    fact = remember(store, "Use pnpm", at=1_700_000_000.0004)
    assert command("show", fact.id, "--as-of", fact.at)["confidence"] == pytest.approx(1.6 / 3)


def test_undo_passes_over_what_an_agent_wrote(command):
    command("archive", command("remember", "Use npm")["id"])
    command("remember", "Use pnpm", "--source", "agent")
    assert command("undo") == {"undone": "Archive 1 memory"}


def test_stats_loads_no_heavy_library():
    script = (
        "import sys; from mnemoscope_cli.main import cli; cli(['stats'], standalone_mode=False);"
        "print(sorted({'numpy', 'PySide6', 'mcp', 'onnxruntime', 'httpx'} & sys.modules.keys()))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "[]"
