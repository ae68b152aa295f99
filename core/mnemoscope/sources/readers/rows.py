"""What a row of plain JSON Lines or CSV means. Only `text` is needed."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from mnemoscope.errors import InvalidInputError
from mnemoscope.sources import moments
from mnemoscope.sources.cells import ID_COLUMN, tags_in
from mnemoscope.sources.reader import Exported, Item, Notice, Skip
from mnemoscope.sources.source_file import DateOrder, SourceFile
from mnemoscope.text import counted, storable
from mnemoscope.values import GLOBAL, KINDS, SOURCES, STATUSES, TIER_OF, TIERS, Kind, Source, Statement

Row = Mapping[str, Any]
Rows = Callable[[], Iterable[tuple[int, Row | Skip]]]
"""Reads the file from its start: each row by its fields, with its line or place."""

_FIELDS = (
    "text",
    "tier",
    "kind",
    "scope",
    "tags",
    "source",
    "at",
    "conversation",
    "speaker",
    "status",
    "pinned",
)
_OTHER_NAMES = dict.fromkeys(("date", "time", "timestamp", "created", "created_at"), "at") | {
    "tag": "tags",
    "project": "scope",
    "conversation_id": "conversation",
}
_PLAIN_KIND: Mapping[str, Kind] = {"episodic": "message", "procedural": "skill", "declarative": "fact"}
_NOTHING = ("", "null", "none", "n/a", "na", "nan", "-", "#n/a", "\\n")
_AGENTS = ("assistant", "agent", "ai", "bot", "model")
_MOST_NAMED = 5
# With every digit a 0 and every separator a /, the search starts at a literal and so is fast.
_SHAPES = bytes.maketrans(b"123456789.-", b"000000000//")
_DATE_SHAPE = re.compile(rb"/(?<=0/)(?<!000/)00?/00")


@lru_cache(maxsize=256)
def name_of(header: str) -> str:
    """A column's name without its case, spacing, quotes and marks."""
    return "_".join(re.findall(r"[^\W_]+", header[:100].casefold()))


@lru_cache(maxsize=256)
def fields_of(headers: tuple[str, ...]) -> dict[str, int]:
    """The place of each field that these headers hold."""
    places = {name_of(header): place for place, header in reversed(list(enumerate(headers)))}
    by_other_name = {field: places[name] for name, field in reversed(_OTHER_NAMES.items()) if name in places}
    return by_other_name | {name: places[name] for name in (*_FIELDS, ID_COLUMN) if name in places}


def statements(source: SourceFile, rows: Rows, place: str) -> Iterator[Item]:
    """`place` is what the rows' numbers count, such as "line"."""
    order = source.date_order or _date_order(source, rows, place)
    faults: Counter[str] = Counter()
    good = 0
    first_fault = ""
    for number, row in rows():
        try:
            item = row if isinstance(row, Skip) else _statement(row, source, order)
        except _BadFieldError as error:
            item, problem = Skip(f"row with an unusable {error.field}"), str(error)
        else:
            problem = f"{item.reason[0].upper()}{item.reason[1:]}." if isinstance(item, Skip) else ""
        yield item
        if not isinstance(item, Skip):
            good += 1
            continue
        faults[item.reason] += 1
        first_fault = first_fault or f"See {place} {number}: {problem}"
        if faults[item.reason] <= _MOST_NAMED:
            yield Notice(f"Skipped {place} {number}. {problem}")
    if faults and not good:
        raise InvalidInputError(
            f"It has {counted(faults.total(), 'row')}, and none can be used. {first_fault}"
        )


class _BadFieldError(Exception):
    def __init__(self, field: str, problem: str) -> None:
        super().__init__(problem)
        self.field = field


def _date_order(source: SourceFile, rows: Rows, place: str) -> DateOrder | None:
    """Settled before any row is stored, so that an ambiguous file changes nothing."""
    if not _may_have_numeric_dates(source):
        return None
    dates: dict[str, int] = {}
    for number, row in rows():
        if not isinstance(row, Skip) and (date := moments.NUMERIC_DATE.search(_word(row.get("at")))):
            dates.setdefault(date[0], number)
    order = moments.order_shown_by(dates)
    for text, number in dates.items():
        if order is None and moments.is_ambiguous(text):
            raise moments.AmbiguousDateError(text, f" in {place} {number}")
    return order


def _may_have_numeric_dates(source: SourceFile) -> bool:
    with source.utf8() as stream:
        overlap = b""
        while part := stream.read(2**20):
            if _DATE_SHAPE.search((overlap + part).translate(_SHAPES, b" \\")):
                return True
            overlap = part[-20:]
    return False


def _statement(row: Row, source: SourceFile, order: DateOrder | None) -> Statement | Exported | Skip:
    text = row.get("text")
    if isinstance(text, int | float) and not isinstance(text, bool):
        text = str(text)
    if not isinstance(text, str) or not text.strip():
        return Skip("row with no text")
    if len(row) == 1:
        return Statement(text.strip(), source="file", origin=source.origin)
    speaker, conversation, exported = (
        _word(row.get(name)) for name in ("speaker", "conversation", ID_COLUMN)
    )
    kind = _kind(row, bool(speaker and conversation))
    at, utc_offset = _time(row.get("at"), order)
    said = Statement(
        text if exported else text.strip(),
        kind,
        _scope(_word(row.get("scope")), source, exported=bool(exported)),
        _tags(row.get("tags")),
        _source(row, kind, speaker),
        at,
        speaker=speaker,
        conversation=conversation,
        origin=source.origin,
        status=_choice(row, "status", STATUSES, strict=False) or "active",
        pinned=_word(row.get("pinned")).casefold() in ("true", "yes", "1", "x"),
        utc_offset=utc_offset,
    )
    return Exported(said, storable(exported).removeprefix("m")) if exported else said


def _word(value: Any) -> str:
    word = str(value).strip() if isinstance(value, str | int | float) else ""
    return "" if word.casefold() in _NOTHING else word


def _choice(row: Row, field: str, known: tuple[Any, ...], *, strict: bool = True) -> Any:
    word = _word(row.get(field))
    if word and name_of(word) in known:
        return name_of(word)
    if word and strict:
        raise _BadFieldError(field, f"The {field} must be one of {', '.join(known)}.")
    return None


def _kind(row: Row, is_spoken: bool) -> Kind:
    kind: Kind | None = _choice(row, "kind", KINDS)
    tier = _choice(row, "tier", TIERS)
    if kind and tier not in (None, TIER_OF[kind]):
        raise _BadFieldError("tier", f"A {kind} is {TIER_OF[kind]}, not {tier}.")
    return kind or _PLAIN_KIND.get(tier) or ("message" if is_spoken else "fact")


def _source(row: Row, kind: Kind, speaker: str) -> Source:
    if _word(row.get("source")).casefold() in _AGENTS:
        return "agent"
    given: Source | None = _choice(row, "source", SOURCES)
    if given or kind != "message" or not speaker:
        return given or ("tool" if kind == "tool_call" else "file")
    return "agent" if speaker.casefold() in _AGENTS else "user"


def _time(value: Any, order: DateOrder | None) -> tuple[float | None, float]:
    try:
        return moments.moment(word, order) if (word := _word(value)) else (None, 0.0)
    except InvalidInputError as error:
        raise _BadFieldError("time", str(error)) from None


def _scope(scope: str, source: SourceFile, *, exported: bool) -> str:
    try:
        return (scope if exported else scope and source.resolve_scope(scope)) or GLOBAL
    except InvalidInputError as error:
        raise _BadFieldError("scope", str(error)) from None


def _tags(value: Any) -> tuple[str, ...]:
    return tuple(filter(None, map(_word, value)) if isinstance(value, list) else tags_in(_word(value)))
