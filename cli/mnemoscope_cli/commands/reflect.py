"""Briefs for a model, and making rules from corrections."""

import json
from collections.abc import Iterator
from typing import Any, TextIO

import click

from mnemoscope.text import counted, one_line
from mnemoscope_cli.session import Session, pass_session

TASKS = ("rules", "skill", "check", "insight")

scope_option = click.option("--scope", help="The project. By default the one that you are in, or else each.")


@click.group()
def reflect() -> None:
    """Let a model find rules, skills and stale facts.

    An agent fetches a brief, does what its instructions say, sends its answer, and repeats until no brief
    remains. What passes verification waits in the Inbox.

    \b
    mnemoscope reflect next
    mnemoscope reflect answer 3fa2 answer.json
    """


@reflect.command("next")
@scope_option
@click.option("--task", type=click.Choice(TASKS), help="Only a brief of this task.")
@pass_session
def next_brief(session: Session, scope: str | None, task: str | None) -> None:
    """Print the first brief that has no answer."""
    waiting = session.memory.briefs.next(scope=scope, task=task).to_json()
    session.report(waiting, _whole(**waiting))


@reflect.command()
@click.argument("brief_id")
@click.argument("file", type=click.File(encoding="utf-8-sig", errors="replace"))
@click.option("--author", default="An agent", help="Who wrote the answer, as the Inbox will say.")
@pass_session
def answer(session: Session, brief_id: str, file: TextIO, author: str) -> None:
    """Answer a brief with the JSON in FILE, or with - on standard input."""
    result = session.memory.briefs.answer(brief_id, file.read(), author=author)
    ids = ": " * bool(result.proposed) + ", ".join(each[:8] for each in result.proposed)
    lines = [f"{counted(len(result.proposed), 'proposal')} added to the Inbox{ids}."]
    lines += [f"Updated what waited there, which is now {each[:8]}." for each in result.updated]
    lines += [f"Refused the proposal at index {place}: {reason}" for place, reason in result.refused]
    session.report(result.to_json(), lines)


@click.command()
@scope_option
@pass_session
def corrections(session: Session, scope: str | None) -> None:
    """List what you had to repeat or correct, to make rules of."""
    found = session.memory.briefs.corrections(scope=scope)
    lines = [f"{each.id[:8]}  {each.at[:10]}  {one_line(each.text, 100)}  ({each.why})" for each in found]
    session.report({"corrections": [each.to_json() for each in found]}, lines or "No corrections were found.")


@click.command("make-rule")
@click.argument("message_ids", metavar="MESSAGE_ID...", nargs=-1, required=True)
@click.option("--text", help="The rule's wording, if not the message's own.")
@pass_session
def make_rule(session: Session, message_ids: tuple[str, ...], text: str | None) -> None:
    """Make a message a rule of its project, and keep it as the evidence."""
    session.report_memory(session.memory.briefs.make_rule(*message_ids, text=text))


def _whole(brief: dict[str, Any] | None, remaining: int) -> Iterator[str]:
    if brief is None:
        yield "No brief remains."
        return
    yield f"Brief {brief['id']} ({brief['task']}), the first of {remaining} that remain.\n"
    yield from (brief["instructions"], f"\nThe answer's schema: {json.dumps(brief['answer_schema'])}\n")
    yield from (f"## {piece['id']}\n{piece['text']}\n" for piece in brief["material"])
