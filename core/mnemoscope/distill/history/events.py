"""Keeping what each episode did and each fact tells, so that it is parsed once however often it is mined."""

from mnemoscope.distill.history import instructions
from mnemoscope.distill.history.calls import result_of
from mnemoscope.distill.history.outcomes import admits_failure
from mnemoscope.distill.history.requests import is_request
from mnemoscope.progress import Progress, no_progress
from mnemoscope.store import Store, change_feed, memories, places, work_events
from mnemoscope.store.work_events import Event, Unread
from mnemoscope.text import one_line

_CURSOR = "work_events.3"
"""A new name has every memory read again, which a new shape of event needs."""
_BATCH = 1000
_AGENTS = ("assistant", "agent", "system", "tool")


def scan(store: Store, progress: Progress = no_progress) -> None:
    """Bring the events up to date. Their triggers mark the projects that need mining."""
    if store.read_only:
        return
    start, last = int(store.meta(_CURSOR, "0")), change_feed.last_tick(store)
    tick = start = start if start <= last else 0
    while tick < last:
        progress("Reading what agents did", tick - start, last - start)
        with store.reading():
            numbers, tick = change_feed.changed_since(store, tick, _BATCH)
            changed = work_events.unread(store, numbers)
            events = [(each.number, each.scope, _event(store, each)) for each in changed]
        with store.writing():
            work_events.keep(store, events)
            store.set_meta(_CURSOR, str(tick))


def _event(store: Store, memory: Unread) -> Event:
    if memory.kind == "skill":
        return _skill(store, memory)
    if memory.status != "active" or memory.source == "web" or memory.kind == "insight":
        return {}
    if memory.kind == "fact":
        return _fact(store, memory)
    if memory.kind == "message":
        return _message(memory)
    details = memories.state(store, memory.id).details
    if memory.kind == "task":
        outcome = details.get("outcome") or "failed" * admits_failure(details.get("outputs") or memory.text)
        return {"task": one_line(details.get("inputs") or memory.text, 300), "outcome": outcome}
    result = result_of(memory.text, details)
    is_blind = not details.get("outputs") and details.get("outcome", "unknown") == "unknown"
    return {"call": result, "agent": details.get("agent", ""), "blind": is_blind} if result.acts else {}


def _message(memory: Unread) -> Event:
    speaker = memory.speaker.lower()
    if speaker == "user" or (memory.source == "user" and speaker not in _AGENTS):
        return {"request": one_line(memory.text, 300)} if is_request(memory.text) else {"assent": True}
    return {"admission": True} if admits_failure(memory.text) else {}


def _skill(store: Store, memory: Unread) -> Event:
    details = memories.state(store, memory.id).details
    if "routine" in details:  # it was approved here, and its decision says more
        return {}
    return {"skill": details.get("name", ""), "keys": instructions.keys_in(memory.text)}


def _fact(store: Store, memory: Unread) -> Event:
    spots = [each.spot for each in places.of_memories(store, [memory.id])]
    context, statement = places.divided(memory.text, (each.context for each in spots))
    told = instructions.told_by(statement, context)
    if spots and all(each.reach for each in spots):  # it does not hold for commits that touch other files
        told = told._replace(rules=[each for each in told.rules if each.form != "before"])
    return {"skill": None, "told": told} if any(told) else {}
