"""What a model has read off each line joins the graph, for as long as that line stands."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import msgspec

from memlens_core.graph.ids import inferred_id
from memlens_core.index.rows import text_key
from memlens_core.model import Document, Entity, Passage, Relation
from memlens_core.storage.store import GraphReading, Store


class Named(msgspec.Struct, frozen=True):
    name: str
    type: str = "thing"
    aliases: tuple[str, ...] = ()
    weight: int = 0
    """How much it matters to the owner, up to 3."""


class LineGraph(msgspec.Struct):
    """As the store has it."""

    entities: list[Named] = []
    relations: list[tuple[str, str, str]] = []

    @classmethod
    def of(cls, row: GraphReading | None) -> LineGraph:
        return msgspec.json.decode(row.found, type=cls) if row else cls()


def line_key(passage: Passage) -> int:
    """Outlives a move within its section, and changes with the text or with what it is under."""
    return text_key("\0".join((passage.span.path, *passage.context, passage.text)))


def stored_readings(store: Store) -> dict[int, GraphReading] | None:
    """None from a store that cannot be read, which must not stop a search."""
    with store.if_available():
        return {row.key: row for row in store.graph_readings.rows()}
    return None


def with_readings(document: Document, readings: Mapping[int, GraphReading] | None) -> Document:
    """A relation that the line plainly states stays as it is, since the checks know it."""
    entities, relations = list(document.entities), list(document.relations)
    stated = {(r.span, frozenset((r.source, r.target))) for r in relations if r.inferred}
    for passage in document.passages if readings else ():
        if not (row := readings and readings.get(line_key(passage))):
            continue
        span, found = passage.span, LineGraph.of(row)
        for one in found.entities:
            about = inferred_id(one.name), one.name, one.type, span, one.aliases
            fields = {"model": row.model, "weight": one.weight}
            entities.append(Entity(*about, inferred=True, fields=fields))
        for first, kind, second in found.relations:
            source, target = inferred_id(first), inferred_id(second)
            if (span, frozenset((source, target))) not in stated:
                by = {"model": row.model}
                relations.append(Relation(source, kind, target, span, "inferred", fields=by))
    return replace(document, entities=tuple(entities), relations=tuple(relations))
