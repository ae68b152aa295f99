"""The knowledge graph of the MCP memory server: its memory.jsonl, or a saved result of `read_graph`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mnemoscope.sources import json_lines, places
from mnemoscope.sources.decoding import object_of, objects_of, text_of
from mnemoscope.sources.json_documents import shape
from mnemoscope.sources.moments import seconds_or_none
from mnemoscope.sources.reader import Fact, Item, Reader, Skip
from mnemoscope.sources.source_file import SourceFile
from mnemoscope.values import Statement

RELATION_FIELDS = ("from", "relationType", "to")


def lead_of(entity: dict[str, Any]) -> str:
    """An observation leaves out its subject, so the entity's name goes before it."""
    return f"{name}: " if (name := text_of(entity.get("name")).strip()) else ""


def relation_text(relation: dict[str, Any]) -> str:
    parts = [text_of(relation.get(name)).strip() for name in RELATION_FIELDS]
    return " ".join(parts) if all(parts) else ""


def is_server_file(source: SourceFile) -> bool:
    return any(
        (row.get("type") == "entity" and "name" in row) or (row.get("type") == "relation" and "from" in row)
        for row in source.first_records
    )


def _detect(source: SourceFile) -> bool:
    return is_server_file(source) or bool({"entities.observations", "relations.relationType"} & shape(source))


def _read(source: SourceFile) -> Iterator[Item]:
    common = Statement("", scope=places.scope_of_memory(source.origin), source="agent", origin=source.origin)
    for row in _rows(source):
        if isinstance(row, Skip):
            yield row
            continue
        said = replace(common, at=seconds_or_none(row.get("createdAt")) or source.modified)
        if row.get("type") == "entity":
            yield from _observations(row, said)
        elif row.get("type") != "relation":
            yield Skip("record of an unknown type")
        elif text := relation_text(row):
            yield Fact(replace(said, text=text, tags=("relation",)))
        else:
            yield Skip("relation with a part missing")


def _rows(source: SourceFile) -> Iterator[json_lines.Row | Skip]:
    if not {"entities", "relations"} & shape(source):
        yield from json_lines.records(source)
        return
    graph = object_of(source.json())
    for name, kind in (("entities", "entity"), ("relations", "relation")):
        yield from (row | {"type": kind} for row in objects_of(graph.get(name)))


def _observations(entity: json_lines.Row, said: Statement) -> Iterator[Item]:
    observations = entity.get("observations")
    if not isinstance(observations, list) or not observations:
        yield Skip("entity without observations")
        return
    tags = (text_of(entity.get("entityType")),)
    for each in observations:
        words = text_of(each).strip()
        yield (
            Fact(replace(said, text=lead_of(entity) + words, tags=tags))
            if words
            else Skip("empty observation")
        )


READER = Reader("MCP memory server", _detect, _read)
