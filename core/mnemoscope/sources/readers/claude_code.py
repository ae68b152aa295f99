"""Claude Code transcripts, of a session or of one of its subagents."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from mnemoscope.sources import json_lines
from mnemoscope.sources.decoding import object_of, objects_of, text_of
from mnemoscope.sources.json_lines import Row
from mnemoscope.sources.reader import Item, Reader
from mnemoscope.sources.source_file import SourceFile
from mnemoscope.sources.transcripts import BOOKKEEPING, HARNESS_TEXT, REASONING, Transcript, text_of_blocks

_OWN_KEYS = {
    "summary": "leafUuid",
    "file-history-snapshot": "messageId",
    "queue-operation": "sessionId",
    "permission-mode": "sessionId",
    "custom-title": "sessionId",
    "ai-title": "sessionId",
    "last-prompt": "sessionId",
    "user": "sessionId",
    "assistant": "sessionId",
}
_NOT_A_PROMPT = re.compile(
    r"<(command-(name|message|args)|local-command-\w+|bash-(input|stdout|stderr)|task-notification"
    r"|teammate-message|user-prompt-submit-hook)\b|\[Request interrupted by user"
)
_ASIDES = ("system-reminder", "ide_opened_file", "ide_selection")
_REFUSALS = ("The user doesn't want to", "User rejected", "Permission to use", "Permission for this")
_CANCELLATIONS = (
    "<tool_use_error>Sibling tool call errored",
    "<tool_use_error>Cancelled",
    "[Request interrupted",
)
_LONGEST_PRELUDE = 1000
_CORRECTION = "the user said:"
_PLAN = "Implement the following plan"


def _detect(source: SourceFile) -> bool:
    rows = source.first_records
    return any(_is_turn(row) or _OWN_KEYS.get(text_of(row.get("type"))) in row for row in rows)


def _has_late_turn(source: SourceFile) -> bool:
    """Rows of types that are new to us may fill the start."""
    rows = source.first_records
    is_typed = bool(rows) and all("type" in row for row in rows)
    later = islice(json_lines.records(source), _LONGEST_PRELUDE) if is_typed else ()
    return any(isinstance(row, dict) and _is_turn(row) for row in later)


def _is_turn(row: Row) -> bool:
    return "parentUuid" in row and "sessionId" in row


def _read(source: SourceFile) -> Iterator[Item]:
    transcript = Transcript(source)
    return transcript.read(lambda row: _take(transcript, row))


def _take(transcript: Transcript, row: Row) -> None:
    transcript.work_in(row.get("cwd"))
    role, message = row.get("type"), object_of(row.get("message"))
    queued = object_of(row.get("attachment"))
    if queued.get("type") == "queued_command" and queued.get("commandMode") == "prompt":
        role, message = "user", {"content": queued.get("prompt")}
    if role not in ("user", "assistant"):
        transcript.skips[BOOKKEEPING] += 1
        return
    transcript.move_to(row.get("timestamp"))
    transcript.conversation = text_of(row.get("sessionId")) or transcript.conversation
    transcript.agent = (text_of(row.get("agentId")) or "subagent") if row.get("isSidechain") else ""
    content = message.get("content")
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else objects_of(content)
    # A resumed session repeats rows under its own id, so that is no part of a row's identity.
    identity = text_of(row.get("uuid")) or f"{transcript.conversation}\0{text_of_blocks(blocks)}"
    ref = f"claude-code\0{identity}\0{text_of(row.get('timestamp'))}"
    if role == "user":
        _take_user(transcript, ref, row, blocks)
    elif message.get("model") == "<synthetic>" or row.get("isApiErrorMessage"):
        transcript.skips[HARNESS_TEXT] += 1
    else:
        _take_assistant(transcript, ref, blocks)


def _take_assistant(transcript: Transcript, ref: str, blocks: list[Row]) -> None:
    for place, block in enumerate(blocks):
        if block.get("type") == "text":
            transcript.say(
                f"{ref}\0{place}", "assistant", _without_asides(text_of(block.get("text"))), "agent"
            )
        elif block.get("type") == "tool_use":
            call_id, inputs = text_of(block.get("id")), object_of(block.get("input"))
            path = inputs.get("file_path") or inputs.get("notebook_path") or inputs.get("path")
            tool, command = text_of(block.get("name")), text_of(inputs.get("command"))
            transcript.call(f"{ref}\0{call_id or place}", call_id, tool, inputs, command, text_of(path))
        else:
            transcript.skips[REASONING] += 1


def _take_user(transcript: Transcript, ref: str, row: Row, blocks: list[Row]) -> None:
    by_harness = row.get("isMeta") or row.get("isCompactSummary") or row.get("isSidechain")
    typed = []
    for block in blocks:
        if block.get("type") == "tool_result":
            typed.append(_take_result(transcript, block))
        elif block.get("type") != "text":
            transcript.skips["image or attachment"] += 1
        elif (
            by_harness
            or not (text := _without_asides(text_of(block.get("text"))))
            or _NOT_A_PROMPT.match(text)
        ):
            transcript.skips[HARNESS_TEXT] += 1
        else:
            typed.append(text)
    if prompt := "\n\n".join(filter(None, typed)):
        # A person approved the plan, but a model wrote it.
        transcript.say(ref, "user", prompt, "agent" if prompt.startswith(_PLAN) else "user")


def _take_result(transcript: Transcript, block: dict[str, Any]) -> str:
    """Returns what the person said in refusing the call, if anything."""
    output, outcome = _without_asides(text_of_blocks(block.get("content"))), "ok"
    if block.get("is_error"):
        outcome = "refused" if output.startswith(_REFUSALS) else "failed"
        outcome = "cancelled" if output.startswith(_CANCELLATIONS) else outcome
    transcript.answer(text_of(block.get("tool_use_id")), outcome, output)
    return output.partition(_CORRECTION)[2].strip() if outcome == "refused" else ""


def _without_asides(text: str) -> str:
    for tag in _ASIDES if "</" in text else ():
        if f"</{tag}>" in text:
            first, *others = text.split(f"<{tag}>")
            text = first + "".join(each.partition(f"</{tag}>")[2] for each in others)
    return text.strip()


READER = Reader("Claude Code transcript", _detect, _read)
LAST_RESORT = Reader(READER.name, _has_late_turn, _read)
"""It reads far into a file, so it is asked only when no other reader knows that."""
