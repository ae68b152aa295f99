"""Checking a project once, with no store."""

from collections.abc import Sequence
from pathlib import Path

from mnemoscope.checks.checkout import Checkout
from mnemoscope.checks.judging import judge
from mnemoscope.checks.lines import Lines
from mnemoscope.checks.memo import Memo
from mnemoscope.checks.values import Claim


class OneOffCheck:
    def __init__(self, project: Path) -> None:
        """Reads what any check needs, which a second process can do before the claims are known."""
        self._checkout = Checkout(project)
        _ = self._checkout.main.declared, self._checkout.unmerged.declared

    def __call__(self, claims: Sequence[Claim]) -> list[tuple[str, int, str, str]]:
        """The file, the line, the words and a message for each stale place."""
        lines, found = Lines(), []
        for outcome in judge(self._checkout, claims, Memo(), lines):
            for claim, reference, cause, correction in outcome.findings:
                is_news = correction and f"`{correction}`" not in cause.fate
                message = cause.message + f"; it could read `{correction}`" * bool(is_news)
                found += [
                    (file, number, reference.text, message) for file, number, _ in lines.of(claim, reference)
                ]
        return found
