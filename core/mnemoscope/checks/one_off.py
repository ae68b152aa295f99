"""Checking a project once, with no store, in a worker that prepares while the claims are being read."""

import threading
from collections.abc import Sequence
from pathlib import Path

from mnemoscope.checks.values import Claim

_worker = threading.local()


def prepare(project: Path) -> None:
    """Read what any check needs. The imports are here so that only the worker pays for them."""
    from mnemoscope.checks import judging  # noqa: F401
    from mnemoscope.checks.checkout import Checkout

    checkout = _worker.checkout = Checkout(project)
    _ = checkout.main.declared, checkout.unmerged.declared


def stale_places(claims: Sequence[Claim]) -> list[tuple[str, int, str, str]]:
    """The file, the line, the stale words and a message for each, in the project that was prepared."""
    from mnemoscope.checks.judging import judge
    from mnemoscope.checks.lines import Lines
    from mnemoscope.checks.memo import Memo

    lines, found = Lines(), []
    for outcome in judge(_worker.checkout, claims, Memo(), lines):
        for claim, reference, cause, correction in outcome.findings:
            is_news = correction and f"`{correction}`" not in cause.fate
            message = cause.message + f"; it could read `{correction}`" * bool(is_news)
            found += [
                (file, number, reference.text, message) for file, number, _ in lines.of(claim, reference)
            ]
    return found
