"""Invented transcripts and files, and reading back what they gave."""

import json
from itertools import count

from mnemoscope.store import memories

_numbers = count()


def row(role, content, session="s1", **extras):
    return {
        "type": role,
        "uuid": f"row-{next(_numbers)}",
        "parentUuid": None,
        "sessionId": session,
        "cwd": "/w/shop",
        "timestamp": "2026-02-01T09:00:00.000Z",
        "message": {"role": role, "content": content},
    } | extras


def call(call_id, command):
    return row(
        "assistant", [{"type": "tool_use", "id": call_id, "name": "Bash", "input": {"command": command}}]
    )


def result(call_id, content, **extras):
    return row("user", [{"type": "tool_result", "tool_use_id": call_id, "content": content} | extras])


def codex(kind, second=0, **payload):
    return {"timestamp": f"2026-02-01T09:00:{second:02}.000Z", "type": kind, "payload": payload}


def lines(*rows):
    return "".join(json.dumps(each) + "\n" for each in rows)


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def stored(store):
    return memories.episodes(store, "1 ORDER BY number")


def texts(store):
    return [each.text for each in stored(store)]


def journal_size(store):
    return store.value("SELECT count(*) FROM journal")
