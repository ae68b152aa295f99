"""Deciding the items of the review queue."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import click

from mnemoscope import Decision, Item
from mnemoscope.errors import NotFoundError
from mnemoscope.review.kinds import KINDS
from mnemoscope.text import one_line
from mnemoscope_cli.session import Session, memory_line, pass_session, project_column

AGENTS = ("claude", "claude-code", "codex", "cursor", "gemini")

item_argument = click.argument("item_id", metavar="ID")
items_argument = click.argument("item_ids", metavar="ID...", nargs=-1, required=True)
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
    items = session.memory.review.list(kind=kind, scope=scope, decided=decided)
    projects = project_column({item.scope for item in items})
    lines = [_line(item, projects[item.scope]) for item in items]
    nothing = "Nothing is there. `mnemoscope maintain` looks for more."
    session.report({"items": [item.to_json() for item in items]}, lines or nothing)


@review.command()
@item_argument
@pass_session
def show(session: Session, item_id: str) -> None:
    """Show an item whole."""
    item = session.memory.review.get(item_id)
    session.report(item.to_json(), _whole(session, item))


@review.command()
@items_argument
@click.option("--to", "folders", multiple=True, type=click.Path(path_type=Path), help="A folder of skills.")
@click.option(
    "--agent", "agents", multiple=True, type=click.Choice(AGENTS), help="Write a skill for this agent."
)
@click.option("--user", "for_user", is_flag=True, help="Write a skill for all projects, not only its own.")
@click.option("--correct", is_flag=True, help="With a lesson, also reword the fact that causes its failure.")
@click.option("--text", help="Approve it in this wording.")
@revision_option
@pass_session
def approve(
    session: Session,
    item_ids: tuple[str, ...],
    folders: tuple[Path, ...],
    agents: tuple[str, ...],
    for_user: bool,
    correct: bool,
    text: str | None,
    revision: str | None,
) -> None:
    """Accept what items propose: write a skill, archive junk, merge duplicates."""
    decision = session.memory.review.approve(
        *item_ids, text=text, to=folders, agents=agents, for_user=for_user, correct=correct, revision=revision
    )
    _report(session, decision)


@review.command()
@items_argument
@revision_option
@pass_session
def reject(session: Session, item_ids: tuple[str, ...], revision: str | None) -> None:
    """Turn items down. They are not asked again."""
    _report(session, session.memory.review.reject(*item_ids, revision=revision))


@review.command()
@item_argument
@click.option("--keep", metavar="mine|theirs|both|MEMORY_ID", help="The side or memory to keep.")
@click.option("--text", help="The wording to keep instead.")
@revision_option
@pass_session
def resolve(session: Session, item_id: str, keep: str | None, text: str | None, revision: str | None) -> None:
    """Settle a conflict, a contradiction or a duplicate."""
    _report(session, session.memory.review.resolve(item_id, keep, text=text, revision=revision))


@review.command()
@item_argument
@pass_session
def undo(session: Session, item_id: str) -> None:
    """Take back the decision on an item, with all that it did."""
    item = session.memory.review.undo(item_id)
    session.report({"undone": item.id}, f"Took back the decision on: {one_line(item.title)}")


def _report(session: Session, decision: Decision) -> None:
    result = {name: getattr(decision, name) for name in ("id", "summary", "written", "memory_ids")}
    session.report(result, [decision.summary, *(f"Wrote {path}" for path in decision.written)])


def _line(item: Item, project: str = "") -> str:
    outcome = f"  ({item.result.get('summary', item.choice)})" if item.choice else ""
    return f"{item.id[:8]}  {item.kind:<13}  {project}{one_line(item.title, 100)}{outcome}"


def _whole(session: Session, item: Item) -> Iterator[str]:
    yield from (_line(item), "", item.preview, "")
    for name in ("note", "diff"):
        if item.payload.get(name):
            yield from (str(item.payload[name]), "")
    for memory_id in item.memory_ids[:10]:
        with suppress(NotFoundError):  # a decided item outlasts an undone or purged memory
            yield memory_line(session.memory.get(memory_id))
