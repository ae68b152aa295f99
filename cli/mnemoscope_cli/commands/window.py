"""Opening the window."""

import sys

import click

from mnemoscope_cli.session import Session, pass_session
from mnemoscope_gui.preflight import check_display


@click.command()
@click.option("--demo", is_flag=True, help="Open a separate store with months of invented history.")
@pass_session
def gui(session: Session, demo: bool) -> None:
    """Open the window. This is also what `mnemoscope` alone does."""
    check_display()
    from mnemoscope_gui import app

    path = session.path
    if demo:
        from mnemoscope.demo import ready_demo

        with session.progress() as progress:
            path = ready_demo(progress)
    sys.exit(app.run(path.expanduser()))
