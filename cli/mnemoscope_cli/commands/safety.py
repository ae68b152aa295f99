"""Checking, backing up and restoring the store."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mnemoscope.errors import StoreError
from mnemoscope.store.connection import real_path
from mnemoscope.text import counted
from mnemoscope_cli.session import Session, pass_session

if TYPE_CHECKING:
    from mnemoscope.safety.doctor import Diagnosis


@click.command()
@click.option("--repair", is_flag=True, help="Rebuild what is wrong from the journal.")
@pass_session
def doctor(session: Session, repair: bool) -> None:
    """Check the store against its journal. Exits with 1 if a problem remains.

    \b
    mnemoscope doctor
    mnemoscope doctor --repair
    """
    from mnemoscope.safety import doctor as checks

    with session.progress() as progress:
        diagnosis = (checks.repair if repair else checks.examine)(session.path, progress)
    for warning in diagnosis.warnings:
        session.warn(warning)
    session.report(diagnosis.to_json(), _diagnosis_lines(diagnosis))
    if not diagnosis.ok:
        session.store.close()  # where it will not even open, that failure has the better advice
        advice = (
            "`mnemoscope restore-backup` brings back a backup."
            if repair
            else "`mnemoscope doctor --repair` rebuilds it from its journal."
        )
        raise StoreError(f"The store has {counted(len(diagnosis.problems), 'problem')}. {advice}")


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@pass_session
def backup(session: Session, file: Path) -> None:
    """Write a checked copy of the store, even while agents write to it.

    \b
    mnemoscope backup ~/memory.backup
    """
    from mnemoscope.safety.backups import back_up

    with session.progress() as progress:
        written = back_up(session.store, file, progress)
    session.report({"written": [str(written)]}, f"Wrote {written}")


@click.command("restore-backup")
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option("--list", "only_list", is_flag=True, help="List the store's own backups instead.")
@pass_session
def restore_backup(session: Session, file: Path | None, only_list: bool) -> None:
    """Go back to a backup, by default the latest automatic one.

    The store as it is now is kept in its backups folder, and what was purged stays purged.

    \b
    mnemoscope restore-backup --list
    mnemoscope restore-backup ~/memory.backup
    """
    from mnemoscope.safety import backups
    from mnemoscope.safety.restore import restore

    if only_list:
        paths = [str(each.path) for each in backups.listed(real_path(session.path))]
        session.report({"backups": paths}, paths or "There is none yet. `mnemoscope maintain` takes one.")
        return
    with session.progress() as progress:
        done = restore(session.path, file, progress)
    for warning in done.warnings:
        session.warn(warning)
    lines = [f"Restored {counted(done.memories, 'memory')} from {done.restored}"]
    session.report(vars(done), lines + _kept_lines(done.kept))


def _diagnosis_lines(diagnosis: "Diagnosis") -> Iterator[str]:
    yield from (f"Repaired: {each}" for each in diagnosis.repaired)
    yield from _kept_lines(diagnosis.kept)
    yield from diagnosis.problems or ["The store is sound."]


def _kept_lines(kept: str | None) -> list[str]:
    return [f"The store as it was is kept in {kept}"] if kept else []
