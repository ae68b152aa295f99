"""What every command gets: the store, and the way to print results, warnings and progress."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import click

from mnemoscope.progress import Progress, no_progress
from mnemoscope.store import Store, scopes
from mnemoscope.text import one_line
from mnemoscope.values import Record

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class Session:
    def __init__(self, path: Path, as_json: bool) -> None:
        self.path = path
        self.as_json = as_json

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        if "store" in vars(self):
            self.store.close()

    @cached_property
    def store(self) -> Store:
        return Store(self.path)

    def report(self, result: Mapping[str, Any], lines: str | Iterable[str]) -> None:
        """Print `result` under --json, and otherwise `lines` for a person."""
        if self.as_json:
            click.echo(json.dumps(result))
        else:
            for line in [lines] if isinstance(lines, str) else lines:
                click.echo(printable(line))

    def report_memory(self, record: Record) -> None:
        self.report(record.to_json(), memory_line(record))

    def warn(self, message: str) -> None:
        click.echo(f"warning: {printable(message)}", err=True)

    @contextmanager
    def progress(self) -> Iterator[Progress]:
        """A progress bar on standard error, if that is a terminal."""
        if not sys.stderr.isatty():
            yield no_progress
            return
        from rich import console, markup, progress

        with progress.Progress(console=console.Console(stderr=True), transient=True) as bar:
            task = bar.add_task("", total=None)
            yield lambda label, done, total: bar.update(
                task, description=markup.escape(printable(label)), completed=done, total=total or None
            )


pass_session = click.make_pass_decorator(Session)


def printable(text: str) -> str:
    """Stored text must not drive the terminal, so control characters are shown as escapes."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def memory_line(record: Record) -> str:
    marks: list[str] = [record.status] if record.status != "active" else []
    marks += [name for name in ("pinned", "contested") if getattr(record, name)]
    notes = ", ".join([scopes.short_name(record.scope), *marks])
    return f"{record.id[:8]}  {record.confidence:.2f}  {one_line(record.text, 100)}  ({notes})"
