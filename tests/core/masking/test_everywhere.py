"""Credentials come in by every way, and are then found in no file that Mnemoscope wrote."""

import json
import logging
import re

from mnemoscope import logs
from tests.core.masking.credentials import IN_CONTEXT, SELF_EVIDENT
from tests.support import stored_bytes

LINES = [f"Keep {secret} safe" for secret in SELF_EVIDENT] + [
    frame.format(each) for frame, each in IN_CONTEXT
]
TELLTALES = [
    max(re.split(r"\s|\\n", each), key=len) for each in SELF_EVIDENT + [each for _, each in IN_CONTEXT]
]
COMMIT = "9fceb02d0ae598e95dc970b74767f19372d61af8"


def transcript(session):
    def row(role, content):
        return {"type": role, "message": {"role": role, "content": content}}

    rows = [row("user", f"Release the shop. From now on, sign with {SELF_EVIDENT[0]}.")]
    steps = ["make build", f"TOKEN={SELF_EVIDENT[4]} npm publish --password swordfish", "git push --tags"]
    for place, step in enumerate(steps):
        call = f"{session}-{place}"
        rows.append(
            row("assistant", [{"type": "tool_use", "id": call, "name": "Bash", "input": {"command": step}}])
        )
        rows.append(row("user", [{"type": "tool_result", "tool_use_id": call, "content": "\n".join(LINES)}]))
    rows += [row("assistant", [{"type": "text", "text": line}]) for line in LINES]
    common = {"sessionId": session, "cwd": "/srv/shop", "timestamp": "2026-03-01T10:00:00Z"}
    return "\n".join(json.dumps(each | common | {"uuid": f"{session}-{n}"}) for n, each in enumerate(rows))


def test_no_credential_reaches_the_store_an_export_a_draft_or_the_log(command, store, tmp_path, monkeypatch):
    inputs = tmp_path / "inputs"
    inputs.mkdir()
    for session in "abc":
        (inputs / f"{session}.jsonl").write_text(transcript(session), encoding="utf-8")
    rows = [{"text": line, "tags": [SELF_EVIDENT[1]], "speaker": SELF_EVIDENT[2]} for line in LINES]
    (inputs / "facts.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    (inputs / "CLAUDE.md").write_text("\n\n".join(f"- {line}" for line in LINES), encoding="utf-8")

    assert command("import", inputs)["added"] > 2 * len(LINES)
    fact = command("remember", f"{LINES[3]} since {COMMIT}")
    command("edit", fact["id"], f"{LINES[5]} since {COMMIT}")
    command("feedback", fact["id"], "up", "--recall", command("recall", f"safe {LINES[6]}")["recall_id"])
    command("maintain")
    drafts = command("review", "list")["items"]
    assert {"skill", "fact"} <= {item["kind"] for item in drafts}

    written = {"store": stored_bytes(store.path), "drafts": json.dumps(drafts, ensure_ascii=False).encode()}
    for name in ("jsonl", "csv", "markdown", "lino"):
        command("export", tmp_path / name, "--format", name)
        written[name] = (tmp_path / name).read_bytes()
    assert all(COMMIT.encode() in written[name] for name in ("store", "jsonl", "csv", "markdown", "lino"))
    written["log"] = logged(LINES, monkeypatch)

    assert [(name, each) for name in written for each in TELLTALES if each.encode() in written[name]] == []


def logged(lines, monkeypatch):
    for name in ("mnemoscope", "mnemoscope_gui", "mnemoscope_cli"):
        monkeypatch.setattr(logging.getLogger(name), "handlers", [])
        monkeypatch.setattr(logging.getLogger(name), "propagate", True)
    logs.start()
    logger = logging.getLogger("mnemoscope")
    for line in lines:
        logger.error("It failed", exc_info=ValueError(line))
    logger.handlers[0].close()
    return logs.log_file().read_bytes()
