"""Text in spreadsheet cells, where it must stay text, and the lists of tags in them."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from mnemoscope.files import write_atomically

ID_COLUMN = "mnemoscope_id"
"""Marks a row of our own export. An `m` before the id keeps a spreadsheet from making a number of it."""

_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
_TAG_SEPARATOR = re.compile(r"[,;|\n]")


def guarded(text: str) -> str:
    """With an apostrophe before what a spreadsheet would run, or before what looks guarded already."""
    return "'" + text if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def tags_cell(tags: Sequence[str]) -> str:
    plain = ", ".join(tags)
    return plain if tags_in(plain) == list(tags) else json.dumps(list(tags), ensure_ascii=False)


def tags_in(cell: str) -> list[str]:
    """Tags between commas, semicolons or bars, or as a JSON or Python list."""
    cell = cell.strip()
    if not (cell.startswith("[") and cell.endswith("]")):
        return [tag for each in _TAG_SEPARATOR.split(cell) if (tag := each.strip())]
    try:
        return [str(each) for each in json.loads(cell) if isinstance(each, str | int | float)]
    except (ValueError, RecursionError):
        return [tag for each in cell[1:-1].split(",") if (tag := each.strip(" '\""))]


def write_table(path: Path, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A small table as CSV, with its text guarded."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [guarded(cell) if isinstance(cell, str) else cell for cell in cells] for cells in (headings, *rows)
    )
    write_atomically(path, text.getvalue().encode("utf-8-sig"))
