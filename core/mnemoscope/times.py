"""Moments are seconds since the epoch inside the product, and ISO 8601 at its edges."""

from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta

from mnemoscope.errors import InvalidInputError

DAY = 86_400.0

Clock = Callable[[], float]
Moment = float | str | datetime | date

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EARLIEST = datetime(1000, 1, 1, tzinfo=UTC).timestamp()
_LATEST = datetime(9000, 1, 1, tzinfo=UTC).timestamp()


def is_moment(seconds: float) -> bool:
    """Whether date arithmetic around this value is safe. False for NaN."""
    return _EARLIEST <= seconds <= _LATEST


def to_seconds(moment: Moment) -> float:
    """Read a moment. One with no zone is taken as UTC, so it means the same on every device."""
    if isinstance(moment, str):
        try:
            moment = datetime.fromisoformat(moment.strip())
        except ValueError:
            raise InvalidInputError(
                f"{moment!r} is not an ISO 8601 time. Write it like 2026-03-04 or 2026-03-04T09:30:00Z."
            ) from None
    if isinstance(moment, datetime):
        seconds = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    elif isinstance(moment, date):
        seconds = datetime(moment.year, moment.month, moment.day, tzinfo=UTC).timestamp()
    else:
        seconds = float(moment)
    if not is_moment(seconds):
        raise InvalidInputError(f"{moment} is outside the years 1000 to 9000.")
    return seconds


def to_datetime(seconds: float) -> datetime:
    # fromtimestamp refuses times before 1970 on Windows.
    return _EPOCH + timedelta(seconds=seconds)


def to_iso(seconds: float) -> str:
    moment = to_datetime(round(seconds, 3))
    return moment.isoformat(timespec="milliseconds" if moment.microsecond else "seconds").replace(
        "+00:00", "Z"
    )


def to_day(seconds: float) -> date:
    return to_datetime(seconds).date()


def utc_offset(moment: Moment | None) -> float:
    """The zone that a moment was written in, in seconds."""
    if isinstance(moment, str):
        moment = datetime.fromisoformat(moment.strip())
    offset = moment.utcoffset() if isinstance(moment, datetime) else None
    return offset.total_seconds() if offset else 0.0
