"""What every command gets: the memory, and the way to print results, warnings and progress."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Self

import click

import mnemoscope
from mnemoscope.progress import Progress, no_progress
from mnemoscope.store import Store, scopes
from mnemoscope.text import one_line
from mnemoscope.values import Record
from mnemoscope_cli.hints import with_hint

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class Session:
    path: Path

    def __init__(self, *, as_json: bool = False) -> None:
        self.as_json = as_json
        self.has_reported = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        if "store" in vars(self):
            self.store.close()

    @cached_property
    def store(self) -> Store:
        """For the servers. A command uses `memory`."""
        return Store(self.path)

    @cached_property
    def memory(self) -> "mnemoscope.Memory":
        return mnemoscope.Memory(self.store)

    def report(self, result: Mapping[str, Any], lines: str | Iterable[str]) -> None:
        """Print `result` under --json, and otherwise `lines` for a person."""
        self.has_reported = True
        if self.as_json:
            click.echo(json.dumps(result))
        else:
            for line in [lines] if isinstance(lines, str) else lines:
                click.echo(printable(line))

    def report_memory(self, record: Record) -> None:
        self.report(record.to_json(), memory_line(record))

    def warn(self, message: str) -> None:
        click.echo(f"warning: {printable(with_hint(message))}", err=True)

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


class TextCommand(click.Command):
    """A command whose text may start with a dash, as "- a bullet" and "--force is risky" do."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        params = self.get_params(ctx)
        options = {name: each for each in params if isinstance(each, click.Option) for name in each.opts}
        named: list[str] = []
        free: list[str] = []
        words = iter(args)
        for word in words:
            if word == "--":
                free += words
            elif option := options.get(word):
                named += [word, *islice(words, 0 if option.is_flag else 1)]
            elif word.partition("=")[0] in options or word.rstrip("0123456789") in options:
                named.append(word)
            else:
                free.append(word)
        # With a word too many or too few, a dash more likely starts a mistyped option.
        fits = len(free) == sum(isinstance(each, click.Argument) for each in params)
        return super().parse_args(ctx, [*named, "--", *free] if fits and args[-1] not in options else args)


def printable(text: str) -> str:
    """Stored text must not drive the terminal, so control characters are shown as escapes."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def memory_line(record: Record) -> str:
    marks: list[str] = [record.status] if record.status != "active" else []
    marks += [name for name in ("pinned", "contested") if getattr(record, name)]
    notes = ", ".join([scopes.short_name(record.scope), *marks])
    return f"{record.id[:8]}  {record.confidence:.2f}  {one_line(record.text, 100)}  ({notes})"


def project_column(among: set[str]) -> dict[str, str]:
    """Each scope's name, padded to one width. Lines about a single project need none."""
    names = scopes.display_names(among)
    width = max(map(len, names.values()), default=0)
    return {scope: f"{name:<{width}}  " * (len(names) > 1) for scope, name in names.items()}
