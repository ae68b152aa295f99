"""Deciding, on the way in, which statements wait for a person before any agent sees them."""

import re

from mnemoscope.review.proposals import Proposal
from mnemoscope.text import one_line
from mnemoscope.values import Record, Statement

_HIDDEN = re.compile("[\u202a-\u202e\U000e0000-\U000e007f]")


def reason_to_hold(text: str, statement: Statement) -> str:
    """Why the statement, whose cleaned text is `text`, must be held, or ""."""
    return "It has hidden characters." if _HIDDEN.search(text) else ""


def held_proposal(record: Record, reason: str) -> Proposal:
    return Proposal(
        "held",
        record.id,
        one_line(record.text),
        record.text,
        [record.id],
        record.scope,
        {"reason": reason},
        [record.id],
    )
