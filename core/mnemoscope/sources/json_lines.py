"""JSON Lines, in which a bad line costs that line alone."""

from collections.abc import Iterator
from typing import Any

from mnemoscope.sources import decoding, limits
from mnemoscope.sources.reader import Skip
from mnemoscope.sources.source_file import SourceFile

Row = dict[str, Any]

UNFINISHED = "unfinished last line"


def records(source: SourceFile) -> Iterator[Row | Skip]:
    """Each object of the file, and a skip for each line that holds none."""
    return (record for _, record in numbered_records(source))


def placed_records(source: SourceFile) -> Iterator[tuple[Row | Skip, int]]:
    """The same, each with the offset of its line."""
    return ((record, offset) for line, offset in source.lines() for record in _records_in(line))


def numbered_records(source: SourceFile) -> Iterator[tuple[int, Row | Skip]]:
    for number, (line, _) in enumerate(source.lines(), 1):
        for record in _records_in(line):
            yield number, record


def _records_in(line: str | None) -> list[Row | Skip]:
    import pydantic_core

    if line is None:
        return [Skip(limits.TOO_LONG)]
    try:
        row = pydantic_core.from_json(line, cache_strings="keys")  # twice as quick as `json`, and stricter
    except ValueError:
        return _records_in_odd(line)
    return [row] if isinstance(row, dict) else _records_in_odd(line)


def _records_in_odd(line: str) -> list[Row | Skip]:
    if line[0] in "#/`" and (line.startswith(("#", "//")) or decoding.is_fence(line)):
        return []
    found: list[Row | Skip] = []
    try:
        for value in decoding.json_values(line):
            found.append(value if isinstance(value, dict) else Skip("line that is not a JSON object"))
    except decoding.TooDeepError:
        found.append(Skip(limits.TOO_DEEP))
    except ValueError:
        found.append(Skip("line that is not valid JSON" if line.endswith("\n") else UNFINISHED))
    return found
