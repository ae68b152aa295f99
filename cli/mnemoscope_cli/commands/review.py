"""Deciding the items of the review queue."""

from collections.abc import Iterator
from pathlib import Path

import click

from mnemoscope.errors import InvalidInputError
from mnemoscope.review import queue
from mnemoscope.review.items import Answer, Item
from mnemoscope.review.kinds import KINDS
from mnemoscope.store import memories, scopes
from mnemoscope.text import one_line
from mnemoscope_cli.session import Session, memory_line, pass_session

AGENTS = ("claude", "claude-code", "codex", "cursor", "gemini")

item_argument = click.argument("item_id", metavar="ID")
revision_option = click.option("--revision", help="Refuse if the item is no longer at this revision.")


@click.group()
def review() -> None:
    """List and decide what waits for you.

    \b
    mnemoscope maintain
    mnemoscope review list --kind skill
    mnemoscope review approve 3fa2 --to .claude/skills
    mnemoscope review resolve 9c41 --keep 7be0
    """


@review.command("list")
@click.option("--kind", type=click.Choice(list(KINDS)))
@click.option("--scope", help="Only the items of this project.")
@click.option("--decided", is_flag=True, help="List past decisions instead.")
@pass_session
def list_items(session: Session, kind: str | None, scope: str | None, decided: bool) -> None:
    """List the items, the most harmful first."""
    scope = scope and scopes.resolve(session.store, scope)
    if decided:
        past = queue.decided(session.store, -1)
        items = [item for item in past if kind in (None, item.kind) and scope in (None, item.scope)]
    else:
        items = queue.pending(session.store, kind, scope=scope)
    lines = [_line(item) for item in items] or ["Nothing is there. `mnemoscope maintain` looks for more."]
    session.report({"items": [item.to_json() for item in items]}, lines)


@review.command()
@item_argument
@pass_session
def show(session: Session, item_id: str) -> None:
    """Show an item whole."""
    item = queue.get(session.store, item_id)
    session.report(item.to_json(), _whole(session, item))


@review.command()
@item_argument
@click.option("--to", "folders", multiple=True, type=click.Path(path_type=Path), help="A folder of skills.")
@click.option(
    "--agent", "agents", multiple=True, type=click.Choice(AGENTS), help="Write a skill for this agent."
)
@click.option("--user", "for_user", is_flag=True, help="Write a skill for all projects, not only its own.")
@click.option("--text", help="Approve it in this wording.")
@revision_option
@pass_session
def approve(
    session: Session,
    item_id: str,
    folders: tuple[Path, ...],
    agents: tuple[str, ...],
    for_user: bool,
    text: str | None,
    revision: str | None,
) -> None:
    """Accept what an item proposes: write a skill, archive junk, merge duplicates."""
    fields = {"agents": list(agents), "level": for_user and "user"}
    given = {name: value for name, value in fields.items() if value}
    _decide(session, item_id, Answer("approve", text, folders, given), revision)


@review.command()
@item_argument
@revision_option
@pass_session
def reject(session: Session, item_id: str, revision: str | None) -> None:
    """Turn an item down. It is not asked again."""
    _decide(session, item_id, Answer("reject"), revision)


@review.command()
@item_argument
@click.option("--keep", metavar="mine|theirs|both|MEMORY_ID", help="The side or memory to keep.")
@click.option("--text", help="The wording to keep instead.")
@revision_option
@pass_session
def resolve(session: Session, item_id: str, keep: str | None, text: str | None, revision: str | None) -> None:
    """Settle a conflict, a contradiction or a duplicate."""
    if keep is None and text is None:
        raise InvalidInputError("Say what to keep, with --keep or --text.")
    _decide(session, item_id, Answer(keep or "edit", text), revision)


@review.command()
@item_argument
@pass_session
def undo(session: Session, item_id: str) -> None:
    """Take back the decision on an item, with all that it did."""
    item = queue.get(session.store, item_id)
    queue.take_back(session.store, item.id)
    session.report({"undone": item.id}, f"Took back the decision on: {one_line(item.title)}")


def _decide(session: Session, item_id: str, answer: Answer, revision: str | None) -> None:
    decision = queue.decide(session.store, item_id, answer, revision)
    session.report(vars(decision), [decision.summary, *(f"Wrote {path}" for path in decision.written)])


def _line(item: Item) -> str:
    outcome = f"  ({item.result.get('summary', item.choice)})" if item.choice else ""
    return f"{item.id[:8]}  {item.kind:<13}  {one_line(item.title, 100)}{outcome}"


def _whole(session: Session, item: Item) -> Iterator[str]:
    yield from (_line(item), "", item.preview, "")
    for name in ("note", "diff"):
        if item.payload.get(name):
            yield from (str(item.payload[name]), "")
    yield from map(memory_line, memories.by_ids(session.store, item.memory_ids[:10]))
