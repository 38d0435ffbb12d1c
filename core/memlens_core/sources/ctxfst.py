"""The entities, relations and chunks that front matter declares."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from memlens_core.model import Chunk, Entity, Finding, Reference, Relation, Span, fault
from memlens_core.sources.front_matter import Node

LISTS = ("entities", "relations", "chunks")
PRIORITIES = ("low", "medium", "high", "critical")
_EDGES = {
    "preconditions": "REQUIRES",
    "postconditions": "LEADS_TO",
    "related_skills": "RELATED_SKILL",
    "relatedSkills": "RELATED_SKILL",
}
_REFERENCES = ("entities", "state_refs", "dependencies")
_ENTITY_KEYS = {"id", "name", "type", "aliases", "description", *_EDGES}
_CHUNK_KEYS = {"id", "context", "tags", "priority", *_REFERENCES}
_RELATION_KEYS = {"source", "from", "relation", "type", "target", "to", "score"}
_BOOKKEEPING = {"version", "created_at", "inferred", "lightrag_type"} | {
    f"original_{key}" for key in ("id", "type", "version")
}
STRUCTURE = (_ENTITY_KEYS | _CHUNK_KEYS | _RELATION_KEYS | _BOOKKEEPING) - {
    "description",
    "context",
}
"""The keys of a record that say how it is wired, and not what is so."""


def name_from_id(entity_id: str) -> str:
    return re.sub(r"[-_]+", " ", entity_id.partition(":")[2] or entity_id)


def relation_type(written: str) -> str:
    return re.sub(r"[\s-]+", "_", written).upper()


def is_ctxfst(front: Node) -> bool:
    return any(item.fields for key in LISTS for item in front.get(key).items)


@dataclass(slots=True)
class Declarations:
    path: str
    entities: list[Entity] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    chunks: list[Chunk] = field(default_factory=list)
    faults: list[Finding] = field(default_factory=list)
    _ids: set[tuple[str, str]] = field(default_factory=set)

    def read_lists(self, front: Node, bodies: Mapping[str, tuple[Span, str]]) -> None:
        for node in front.get("entities").items:
            self.read_entity(node, "entities")
        for node in front.get("relations").items:
            self.read_relation(node, "relations")
        for node in front.get("chunks").items:
            if chunk_id := self._id(node, "chunks"):
                self._chunk(node, chunk_id, bodies.get(chunk_id))
        for chunk_id, (span, text) in bodies.items():
            if ("chunks", chunk_id) not in self._ids:
                self.report(span.line, "read.undeclared_chunk", id=chunk_id)
                self.chunks.append(Chunk(chunk_id, span, text))

    def read_entity(self, node: Node, within: str) -> None:
        if entity_id := self._id(node, within):
            self._entity(node, entity_id, "concept")

    def read_skill(self, front: Node) -> None:
        name = front.get("name").text or PurePosixPath(self.path).parent.name or "skill"
        self._entity(front, name, "skill")
        cost = front.get("cost")
        if cost.text and cost.text.lower() not in PRIORITIES[:3]:
            self._warn_of(cost, "cost", PRIORITIES[:3])

    def claim_id(self, kind: str, record_id: str, line: int) -> None:
        if (kind, record_id) in self._ids:
            self.report(line, "read.duplicate_id", id=record_id)
        self._ids.add((kind, record_id))

    def add_relation(self, source: str, kind: str, target: str, span: Span, **more: Any) -> None:
        negated = target[:4].upper() == "NOT "
        target = target[4:].strip() if negated else target
        self.relations.append(Relation(source, kind, target, span, negated=negated, **more))

    def report(self, line: int, code: str, **params: str) -> None:
        self.faults.append(fault(Span.at(self.path, line), "error", code, **params))

    def _id(self, node: Node, kind: str) -> str:
        record_id = node.get("id").text
        if record_id:
            self.claim_id(kind, record_id, node.get("id").line)
        else:
            self.report(node.line, "read.missing_field", field="id", list=kind)
        return record_id

    def _entity(self, node: Node, entity_id: str, default_type: str) -> None:
        self.entities.append(
            Entity(
                entity_id,
                node.get("name").text or name_from_id(entity_id),
                node.get("type").text or default_type,
                Span.at(self.path, node.get("id", "name").line),
                _texts(node.get("aliases")),
                node.get("description").text,
                fields=_others(node, _ENTITY_KEYS),
            )
        )
        for key, kind in _EDGES.items():
            origin = "related_skills" if kind == "RELATED_SKILL" else key
            for item in node.get(key).items:
                if item.text:
                    self.add_relation(entity_id, kind, item.text, self._span(item), origin=origin)

    def read_relation(self, node: Node, within: str) -> None:
        parts = {
            "source": node.get("source", "from").text,
            "relation": node.get("relation", "type").text,
            "target": node.get("target", "to").text,
        }
        if missing := [name for name, text in parts.items() if not text]:
            self.report(node.line, "read.missing_field", field=missing[0], list=within)
            return
        self.add_relation(
            parts["source"],
            relation_type(parts["relation"]),
            parts["target"],
            self._span(node),
            score=_number(node.get("score").text),
            fields=_others(node, _RELATION_KEYS),
        )

    def _chunk(self, node: Node, chunk_id: str, body: tuple[Span, str] | None) -> None:
        if body is None:
            self.report(node.line, "read.bodiless_chunk", id=chunk_id)
        priority = node.get("priority").text.lower() or "medium"
        if priority not in PRIORITIES:
            self._warn_of(node.get("priority"), "priority", PRIORITIES)
            priority = "medium"
        references = tuple(
            Reference(key, item.text, self._span(item))
            for key in _REFERENCES
            for item in node.get(key).items
            if item.text
        )
        span, text = body or (self._span(node), "")
        context, tags = node.get("context").text, _texts(node.get("tags"))
        others = _others(node, _CHUNK_KEYS)
        self.chunks.append(Chunk(chunk_id, span, text, context, tags, priority, references, others))

    def _warn_of(self, node: Node, key: str, known: tuple[str, ...]) -> None:
        params = {"field": key, "value": node.text, "known": ", ".join(known)}
        self.faults.append(fault(self._span(node), "warning", "read.unknown_value", **params))

    def _span(self, node: Node) -> Span:
        return Span(self.path, node.line, max(node.line, node.end_line))


def _texts(node: Node) -> tuple[str, ...]:
    return tuple(item.text for item in node.items if item.text)


def _others(node: Node, known: set[str]) -> dict[str, Any]:
    return {key: value.data() for key, value in node.fields.items() if key not in known}


def _number(text: str) -> float | None:
    try:
        return float(text) if math.isfinite(float(text)) else None
    except ValueError:
        return None
