"""Checking a project's memory files, in any checkout."""

from pathlib import Path

import click

from mnemoscope import Memory
from mnemoscope.text import counted
from mnemoscope_cli.session import Session, pass_session


@click.command()
@click.argument("project", type=click.Path(path_type=Path), default=".")
@click.option("--fail", is_flag=True, help="Exit with 1 if anything is found, as a CI job needs.")
@pass_session
def audit(session: Session, project: Path, fail: bool) -> None:
    """Check a project's memory files against its repository.

    It needs no import and no model, and changes nothing. Each finding starts with FILE:LINE.
    """
    findings = Memory.audit(project, parallel=True)
    lines = [f"{project / each.file}:{each.line}: {each.kind}: {each.message}" for each in findings]
    total = counted(len(findings), "finding") if findings else "No findings"
    session.report({"findings": [each.to_json() for each in findings]}, [*lines, f"{total}."])
    if fail and findings:
        click.get_current_context().exit(1)
