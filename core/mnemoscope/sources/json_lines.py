"""JSON Lines, in which a bad line costs that line alone."""

from collections.abc import Iterator
from typing import Any

from mnemoscope.sources import decoding, limits
from mnemoscope.sources.reader import Skip
from mnemoscope.sources.source_file import SourceFile

Row = dict[str, Any]


def records(source: SourceFile) -> Iterator[Row | Skip]:
    """Each object of the file, and a skip for each line that holds none."""
    return (record for record, _ in placed_records(source))


def placed_records(source: SourceFile) -> Iterator[tuple[Row | Skip, int]]:
    """The same, each with the offset of its line."""
    for line, offset in source.lines():
        if line is None:
            yield Skip(limits.TOO_LONG), offset
            continue
        try:
            for value in decoding.json_values(line):
                yield value if isinstance(value, dict) else Skip("line that is not a JSON object"), offset
        except decoding.TooDeepError:
            yield Skip(limits.TOO_DEEP), offset
        except ValueError:
            yield (
                Skip("line that is not valid JSON" if line.endswith("\n") else "unfinished last line"),
                offset,
            )
