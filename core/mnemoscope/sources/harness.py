"""Telling what programs put into a conversation, Mnemoscope among them, from what was said in it."""

import re
from typing import Literal

Interjection = Literal["refusal", "during_turn", "interruption", "answer"]
"""A prompt's detail `interjection`: it is the reason for refusing a call, was typed while the agent worked,
came after stopping it, or answers its question in the person's own words."""

_ASIDES = (
    "mnemoscope",
    "system-reminder",
    "ide_opened_file",
    "ide_selection",
    "system_instruction",  # Conductor
    "system-instruction",
    "hook_context",  # Gemini CLI
    "session_context",
)
_NOT_TYPED = re.compile(
    r"<(command-(name|message|args)|local-command-\w+|bash-(input|stdout|stderr)|task-notification"
    r"|teammate-message|user-prompt-submit-hook|hook_prompt|session_context)\b"
    r"|\{\"task_id\":|\[Request interrupted by user"
    r"|This session is being continued from a previous conversation|Stop hook feedback:"
    r"|The user wants to clarify these questions|Tool loaded\.$|Unknown skill: \S+$"
)
_AFTER_A_REFUSAL = "\n\nNote: The user's next message may contain a correction"
_OWN_TOOL = re.compile(r"(mcp_+(plugin_\w+_)?)?mnemoscope_+(?P<job>\w+)")
_OWN_COMMAND = re.compile(
    r"(?:^|[;&|(\n]|\b(?:uvx|run|-m)\s)\s*+(?:\w+=\S*+\s+)*+[\"']?(?:[^\s;&|(]*[/\\])?"
    r"mnemoscope(?:_cli|\.exe)?[\"']?[ \t]+(?:--store[ =]\S+\s+|--json\s+)*+(?P<job>[a-z]+)\b"
)
BRIEF_JOBS = ("next_brief", "answer_brief", "reflect")


def without_asides(text: str) -> str:
    for tag in _ASIDES if "</" in text else ():
        if f"</{tag}>" in text:
            first, *others = text.split(f"<{tag}>")
            text = first + "".join(_after_aside(each, tag) for each in others)
    return text.strip()


def _after_aside(text: str, tag: str) -> str:
    _, closed, after = text.partition(f"</{tag}>")
    return after if closed else f"<{tag}>{text}"


def typed(text: str) -> str:
    """What a person typed of a text that stands in the user's place."""
    text = without_asides(text).partition(_AFTER_A_REFUSAL)[0]
    return "" if _NOT_TYPED.match(text) else text


def own_job(tool: str, command: str) -> str:
    """The name of Mnemoscope's tool or command, if that is what a call runs."""
    found = _OWN_TOOL.match(tool) or ("mnemoscope" in command and _OWN_COMMAND.search(command))
    return found["job"] if found else ""
