"""Asking git about a checkout. It only reads, and runs nothing that the checkout's configuration names."""

import os
import subprocess
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from mnemoscope.errors import UnavailableError

PATIENCE = 120.0
"""Seconds that one question may take."""
LARGEST = 1_000_000
"""Bytes. A larger file is data or generated, and is not read."""

Label = TypeVar("Label")

_BYTES_AT_ONCE = 4_000_000
_READERS = 2
"""Unpacking objects is most of a first check, so several gits do it side by side."""
_SIZES_AT_ONCE = 4000

_NO_DRIVERS = ("--no-ext-diff", "--no-textconv")
# `status`, `diff` and `ls-files -m` are missing on purpose: they pass files through the checkout's filters.
_COMMANDS: Mapping[str, Sequence[str]] = {
    "blame": ("--no-textconv", "--ignore-revs-file="),  # needs a revision, for the same reason
    "cat-file": (),
    "check-ignore": (),
    "config": (),
    "diff-tree": _NO_DRIVERS,
    "for-each-ref": (),
    "grep": ("--no-textconv", "--no-color", "--no-recurse-submodules", "--no-line-number", "--no-column"),
    "log": (*_NO_DRIVERS, "--no-show-signature", "--no-color", "--no-follow", "--no-notes"),
    "ls-files": (),
    "ls-tree": (),
    "merge-base": (),
    "rev-list": (),
    "rev-parse": (),
}
_OVERRIDES = (
    "core.fsmonitor=false",
    "core.quotePath=false",
    f"core.hooksPath={os.devnull}",
    "log.mailmap=false",
)
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "none",  # a partial clone would fetch what it lacks, by a command of its choice
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
_KEPT = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM", "GIT_CEILING_DIRECTORIES", "GIT_EXEC_PATH")


def ask(folder: Path, command: str, *options: str, paths: Sequence[str] = (), given: str = "") -> str | None:
    """Git's output, or None where it has no answer: no git, no folder, no repository, no such revision.

    `options` are the caller's own words. Anyone else's go in `paths`, which are literals, or in `given`, the
    standard input. A search that finds nothing answers "".
    """
    output = _output(folder, command, options, paths, given)
    return None if output is None else output.decode(errors="surrogateescape")


def contents(folder: Path, blobs: Sequence[tuple[Label, str]]) -> Iterator[tuple[Label, bytes]]:
    """The content of each object that is there and is text, in order. A few are in memory at a time."""
    with ThreadPoolExecutor(_READERS) as readers:
        ahead: deque[Future[list[tuple[Label, bytes]]]] = deque()
        for batch in _batches(folder, blobs):
            ahead.append(readers.submit(_read, folder, batch))
            if len(ahead) > _READERS:
                yield from ahead.popleft().result()
        while ahead:
            yield from ahead.popleft().result()


def is_text(content: bytes) -> bool:
    """As git judges it."""
    return b"\0" not in content[:8000]


def top_of(folder: Path) -> Path | None:
    """The root of the checkout that `folder` lies in."""
    way_up = ask(folder, "rev-parse", "--is-inside-work-tree", "--show-cdup")
    if way_up is None or not way_up.startswith("true"):
        return None
    return (folder / way_up.removeprefix("true").strip()).resolve()


def _read(folder: Path, batch: Sequence[tuple[Label, str, int]]) -> list[tuple[Label, bytes]]:
    given = "".join(f"{blob}\n" for _, blob, _ in batch)
    output, end = _output(folder, "cat-file", ["--batch=%(objectsize)", "--buffer"], (), given) or b"", 0
    found = []
    for label, _, size in batch if output else ():
        start = end + len(f"{size}\n")
        content, end = output[start : start + size], start + size + 1
        if is_text(content):
            found.append((label, content))
    return found


def _batches(folder: Path, blobs: Sequence[tuple[Label, str]]) -> Iterator[list[tuple[Label, str, int]]]:
    for start in range(0, len(blobs), _SIZES_AT_ONCE):
        part = blobs[start : start + _SIZES_AT_ONCE]
        given = "".join(f"{blob}\n" for _, blob in part)
        sizes = ask(folder, "cat-file", "--batch-check=%(objectsize)", "--buffer", given=given) or ""
        batch: list[tuple[Label, str, int]] = []
        weight = 0
        for (label, blob), size in zip(part, sizes.splitlines(), strict=False):
            if size.isdigit() and int(size) <= LARGEST:
                batch.append((label, blob, int(size)))
                weight += int(size)
            if weight > _BYTES_AT_ONCE:
                yield batch
                batch, weight = [], 0
        if batch:
            yield batch


def _output(
    folder: Path, command: str, options: Sequence[str], paths: Sequence[str], given: str
) -> bytes | None:
    line = ["git", "--no-pager", *(word for each in _OVERRIDES for word in ("-c", each))]
    line += ["--literal-pathspecs"] if paths else []
    line += [command, *_COMMANDS[command], *options, *(["--", *paths] if paths else [])]
    # Inside a git hook, GIT_DIR and its like would point every question at another repository.
    inherited = {name: each for name, each in os.environ.items() if name[:4] != "GIT_" or name in _KEPT}
    try:
        done = subprocess.run(
            line,
            cwd=folder,
            env=inherited | _ENVIRONMENT,
            input=given.encode(errors="surrogateescape"),
            capture_output=True,
            timeout=PATIENCE,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (OSError, ValueError):
        return None
    except subprocess.TimeoutExpired:
        raise UnavailableError(f"`git {command}` took more than {PATIENCE:g} s in {folder}.") from None
    found_nothing = done.returncode == 1 and command in ("grep", "check-ignore")
    return done.stdout if done.returncode == 0 or found_nothing else None
