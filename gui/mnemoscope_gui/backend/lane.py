"""A thread with a connection of its own, which answers requests in order."""

import logging
import queue
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import shiboken6
from PySide6.QtCore import QObject, Qt, Signal

from mnemoscope import logs
from mnemoscope.errors import MnemoscopeError
from mnemoscope.store import Store

T = TypeVar("T")
OnFailure = Callable[[MnemoscopeError], None]

log = logging.getLogger(__name__)


@dataclass
class _Request:
    work: Callable[[Store], Any]
    done: Callable[[Any], None] | None
    failed: OnFailure
    key: Hashable | None
    superseded: bool = False


def call_back(callback: Callable[[T], None] | None, value: T) -> None:
    """Call it, unless it is a method of a widget that was deleted while the work ran."""
    owner = getattr(callback, "__self__", None)
    if callback and (not isinstance(owner, QObject) or shiboken6.isValid(owner)):
        callback(value)


def as_failure(error: Exception) -> MnemoscopeError:
    if isinstance(error, MnemoscopeError):
        return error
    log.error("Work for the window failed", exc_info=error)
    return MnemoscopeError(logs.bug_message(error))


class Lane(QObject):
    _answered = Signal(object)

    def __init__(self, name: str, path: Path, on_failure: OnFailure, parent: QObject) -> None:
        super().__init__(parent)
        self.unanswered = 0
        self._path = path
        self._on_failure = on_failure
        self._requests: queue.SimpleQueue[_Request | None] = queue.SimpleQueue()
        self._latest: dict[Hashable, _Request] = {}
        self._store: Store | None = None
        self._closed = False
        self._answered.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._serve, name=f"mnemoscope {name}", daemon=True)
        self._thread.start()

    def ask(
        self,
        work: Callable[[Store], T],
        done: Callable[[T], None] | None = None,
        *,
        key: Hashable | None = None,
        failed: OnFailure | None = None,
    ) -> None:
        """Run `work` in the lane, then `done` in the GUI thread. A later request with its `key` drops it."""
        if self._closed:
            return
        request = _Request(work, done, failed or self._on_failure, key)
        if key is not None:
            self.drop(key)
            self._latest[key] = request
        self.unanswered += 1
        self._requests.put(request)

    def is_asked(self, key: Hashable) -> bool:
        return key in self._latest

    def drop(self, key: Hashable) -> None:
        if earlier := self._latest.pop(key, None):
            earlier.superseded = True

    def close(self) -> None:
        """Finish what has no key, writes among it, and end the thread."""
        self._closed = True
        for key in list(self._latest):
            self.drop(key)
        self._requests.put(None)
        self._thread.join()

    def _serve(self) -> None:
        while request := self._requests.get():
            result, failure = None, None
            try:
                if not request.superseded:
                    self._store = self._store or Store(self._path)
                    result = request.work(self._store)
            except Exception as error:
                failure = as_failure(error)
            self._answered.emit((request, result, failure))
            del request, result
        if self._store:
            self._store.close()

    def _deliver(self, answer: tuple[_Request, Any, MnemoscopeError | None]) -> None:
        request, result, failure = answer
        self.unanswered -= 1
        if request.superseded or self._closed:
            return
        self._latest.pop(request.key, None)
        if failure:
            call_back(request.failed, failure)
        else:
            call_back(request.done, result)
