"""The time of a fact in a memory file, which may be missing, or retyped by a person."""

from dataclasses import replace
from typing import Any

from mnemoscope.errors import InvalidInputError
from mnemoscope.sources.moments import AmbiguousDateError, moment
from mnemoscope.sources.source_file import SourceFile
from mnemoscope.values import Statement


def dated(statement: Statement, source: SourceFile, *times: Any) -> Statement:
    """With the first of `times` that can be read, or else the file's own. An ambiguous date is refused."""
    for time in filter(None, times):
        try:
            at, offset = moment(
                int(time) if isinstance(time, float) and time.is_integer() else time, source.date_order
            )
        except AmbiguousDateError:
            raise
        except InvalidInputError:
            continue
        return replace(statement, at=at, utc_offset=offset)
    return replace(statement, at=source.modified)
