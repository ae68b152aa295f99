"""A prompt, its tool steps and its answer as events with stable ids, so that a retry adds nothing."""

from collections.abc import Mapping, Sequence

from mnemoscope.store import Store
from mnemoscope.sync.lino.document import Event
from mnemoscope.sync.lino.mapping import memory_id, statement_of
from mnemoscope.text import storable
from mnemoscope.values import GLOBAL, Statement

_FNV_OFFSET, _FNV_PRIME, _64_BITS = 0xCBF29CE484222325, 0x100000001B3, 2**64 - 1


def stable_id(prefix: str, *parts: str) -> str:
    """64-bit FNV-1a over the parts, joined by NULs."""
    state = _FNV_OFFSET
    for byte in "\0".join(parts).encode(errors="replace"):
        state = (state ^ byte) * _FNV_PRIME & _64_BITS
    return f"{prefix}_{state:016x}"


def exchange_statements(
    prompt: str,
    answer: str,
    tools: Sequence[Mapping[str, str]] = (),
    conversation: str = "",
    scope: str = GLOBAL,
    *,
    store: Store | None = None,
) -> list[Statement]:
    """The prompt, each step (`tool`, `inputs`, `outputs`) and the answer, in order.

    With `store`, what another conversation or project did word for word gets an id of its own here.
    """

    def event(prefix: str, parts: Sequence[str], **fields: str) -> Event:
        event_id = stable_id(prefix, *parts)
        if store and store.value(
            "SELECT 1 FROM memories WHERE id = ? AND (conversation != ? OR scope != ?)",
            (memory_id(event_id), storable(conversation), storable(scope)),
        ):
            event_id = stable_id(prefix, event_id, conversation, scope)
        fields["conversationId"] = conversation
        return Event(event_id, {name: value for name, value in fields.items() if value})

    asked = event("chat_user", (prompt, answer), kind="message", role="user", content=prompt)
    events = {asked.id: asked}
    for step in tools:
        named = {name: step.get(name, "") for name in ("tool", "inputs", "outputs")}
        called = event(
            "chat_tool",
            (prompt, *named.values()),
            kind="tool_call",
            role="assistant",
            intent="execute_tool",
            content=f"tool:{named['tool']}",
            evidence=asked.id,
            **named,
        )
        events[called.id] = called
    answered = event(
        "chat_task",
        (prompt, answer),
        kind="task",
        role="assistant",
        intent="solve",
        inputs=prompt,
        outputs=answer,
        evidence="|".join(events),
    )
    return [statement_of(each, scope) for each in [*events.values(), answered]]
