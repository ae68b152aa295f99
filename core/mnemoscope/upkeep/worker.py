"""Running long work in a process of its own, where it cannot hold up the caller's threads."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from mnemoscope import logs
from mnemoscope.errors import CancelledError, MnemoscopeError, UnavailableError
from mnemoscope.progress import Progress, no_progress
from mnemoscope.store import Store

_REPORT_EVERY = 0.05
_CANCEL_PATIENCE = 2.0


@dataclass(frozen=True)
class Work:
    """`function(store, *arguments, **options, progress=...)`. All of it, and its result, must pickle."""

    store: Path | None
    """None calls the function without one."""
    function: Callable[..., Any]
    arguments: Sequence[Any] = ()
    options: Mapping[str, Any] = field(default_factory=dict)


def run_in_process(work: Work, progress: Progress, cancel: threading.Event) -> Any:
    """Wait for the work's result, or raise its failure. Work that ignores `cancel` is ended."""
    with _started(multiprocessing.get_context("spawn"), _serve, work) as (process, pipe):
        try:
            return _follow(process, pipe, progress, cancel)
        finally:
            process.join(0 if cancel.is_set() else _CANCEL_PATIENCE)


@contextmanager
def errand(prepare: Callable[[], Callable[[Any], Any]]) -> Iterator[Callable[[Any], Callable[[], Any]]]:
    """A process makes a function ready. The block may give it one argument, and gets a wait for the result.

    It is forked where that is usual, which takes no time, so the caller must have no threads yet.
    """
    with _started(multiprocessing.get_context(), _serve_errand, prepare) as (process, pipe):

        def give(argument: Any) -> Callable[[], Any]:
            with suppress(OSError):  # the wait tells why it has ended
                pipe.send(argument)
            return partial(_follow, process, pipe, no_progress, threading.Event())

        yield give


@contextmanager
def _started(context: Any, serve: Callable[..., None], job: Any) -> Iterator[tuple[BaseProcess, Connection]]:
    ours, theirs = context.Pipe()
    process = context.Process(target=serve, args=(job, theirs), name="mnemoscope worker", daemon=True)
    with ours:
        with theirs:
            process.start()
        try:
            yield process, ours
        finally:
            process.kill()
            process.join()
            process.close()


def _follow(process: BaseProcess, pipe: Connection, progress: Progress, cancel: threading.Event) -> Any:
    give_up_at = None
    while True:
        try:
            if cancel.is_set() and give_up_at is None and not pipe.poll():
                give_up_at = time.monotonic() + _CANCEL_PATIENCE
                pipe.send("cancel")
            if give_up_at is not None and time.monotonic() > give_up_at:
                raise CancelledError("Cancelled.")
            if not pipe.poll(0.1):
                continue
            kind, value = pipe.recv()
        except (EOFError, OSError):
            process.join(_CANCEL_PATIENCE)
            raise UnavailableError(
                f"The worker process ended before its work did (exit code {process.exitcode})."
                " What it had finished is kept, and starting the work again goes on from there."
            ) from None
        if kind == "failure":
            raise value
        if kind == "result":
            return value
        progress(*value)


def become_worker() -> None:
    """What a spawned process does first."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides
    threading.Thread(target=_end_with_parent, daemon=True).start()
    logs.start()


def _serve(work: Work, pipe: Connection) -> None:
    become_worker()
    if hasattr(os, "nice"):
        os.nice(5)
    _send_outcome(pipe, lambda: _do(work, _reporter(pipe)))


def _serve_errand(prepare: Callable[[], Callable[[Any], Any]], pipe: Connection) -> None:
    become_worker()
    _send_outcome(pipe, lambda: prepare()(pipe.recv()))


def _send_outcome(pipe: Connection, work: Callable[[], Any]) -> None:
    try:
        pipe.send(("result", work()))
    except MnemoscopeError as error:
        pipe.send(("failure", error))
    except Exception as error:
        logging.getLogger(__name__).exception("Work in the background failed")
        pipe.send(("failure", MnemoscopeError(logs.bug_message(error))))


def _do(work: Work, progress: Progress) -> Any:
    if work.store is None:
        return work.function(*work.arguments, **work.options, progress=progress)
    with Store(work.store) as store:
        return work.function(store, *work.arguments, **work.options, progress=progress)


def _reporter(pipe: Connection) -> Progress:
    due = 0.0

    def report(label: str, done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            if pipe.poll():
                raise CancelledError("Cancelled.")
            due = time.monotonic() + _REPORT_EVERY
            pipe.send(("progress", (label, done, total)))

    return report


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
