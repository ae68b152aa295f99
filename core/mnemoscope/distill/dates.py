"""Resolving relative dates against the day on which they were said."""

import re
from datetime import date, timedelta

from mnemoscope.values import DateSpan

_DAYS_AWAY = {"yesterday": -1, "today": 0, "tomorrow": 1}
_PHRASE = re.compile(rf"\b(?:{'|'.join(_DAYS_AWAY)})\b", re.IGNORECASE)


def resolve_dates(text: str, said_on: date) -> list[DateSpan]:
    spans = []
    for phrase in _PHRASE.findall(text):
        day = (said_on + timedelta(days=_DAYS_AWAY[phrase.lower()])).isoformat()
        spans.append(DateSpan(phrase, day, day))
    return spans
