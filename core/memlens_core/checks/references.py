"""CtxFST ids that nothing declares, and states that are not what they are used as."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from memlens_core.checks.check import Check, of_the_text
from memlens_core.index import Graph, Index
from memlens_core.model import (
    Chunk,
    Document,
    Entity,
    Finding,
    Message,
    Reference,
    Relation,
    Severity,
    Span,
    fault,
    finding_id,
)

_STATES = ("state", "goal")


def find(index: Index) -> list[Finding]:
    graph = Graph(index)
    declared, relations = graph.declared(), graph.declared_relations()
    chunks = [chunk for own in index.each(_chunks).values() for chunk in own]
    skills = {path for path, skill in index.each(_is_skill).items() if skill}
    return [*_of_chunks(chunks, declared), *_of_relations(relations, declared, skills)]


def _chunks(document: Document) -> tuple[Chunk, ...]:
    return document.chunks


def _is_skill(document: Document) -> bool:
    return document.format == "skill"


def _dangling(code: str, severity: Severity, target: str, spans: list[Span]) -> Finding:
    identity = finding_id("dangling", code, target)
    message, confidence = Message(code, id=target), 0.3 if severity == "hint" else 1.0
    return Finding(identity, "dangling", severity, message, tuple(dict.fromkeys(spans)), confidence)


def _of_chunks(chunks: list[Chunk], declared: Mapping[str, Entity]) -> Iterator[Finding]:
    chunk_ids = {chunk.id for chunk in chunks}
    missing: dict[tuple[str, Severity, str], list[Span]] = defaultdict(list)
    for chunk in chunks:
        for ref in chunk.references:
            entity = declared.get(ref.target)
            if ref.field == "dependencies":
                if not entity and ref.target not in chunk_ids:
                    missing["check.no_chunk", "warning", ref.target].append(ref.span)
            elif not entity:
                if not _is_mere_tag(ref, chunk):
                    missing["check.no_entity", "error", ref.target].append(ref.span)
            elif ref.field == "state_refs" and entity.type.lower() != "state":
                yield fault(ref.span, "error", "check.not_a_state", id=entity.id, type=entity.type)
    for (code, severity, target), spans in missing.items():
        yield _dangling(code, severity, target, spans)


def _is_mere_tag(ref: Reference, chunk: Chunk) -> bool:
    """A `[tags: …]` line in a chunk's body mixes ids with tags such as `lang:en`."""
    return ref.span.overlaps(chunk.span) and not ref.target.startswith(("entity:", "state:"))


def _of_relations(
    relations: list[Relation], declared: Mapping[str, Entity], skill_files: set[str]
) -> Iterator[Finding]:
    produced = {r.target for r in relations if r.type == "LEADS_TO" and not r.negated}
    required = {r.target for r in relations if r.type == "REQUIRES" and not r.negated}
    unmet = required - produced
    found: dict[tuple[str, Severity, str], list[Span]] = defaultdict(list)
    for relation in relations:
        target, span = relation.target, relation.span
        if relation.origin == "related_skills":
            if not (target in declared or target in skill_files or f"entity:{target}" in declared):
                found["check.no_skill", "hint", target].append(span)
            continue
        if relation.source not in declared:
            found["check.no_end", "error", relation.source].append(span)
        if target in declared:
            state = relation.origin == "preconditions" or declared[target].type in _STATES
            if state and relation.type == "REQUIRES" and target in unmet:
                found["check.never_produced", "hint", target].append(span)
        elif relation.origin == "relations":
            found["check.no_end", "error", target].append(span)
        elif span.path not in skill_files and not (target in produced and target in required):
            found["check.no_condition", "warning", target].append(span)
        elif target in unmet:
            found["check.never_produced", "hint", target].append(span)
        else:
            found["check.undeclared_state", "hint", target].append(span)
    for (code, severity, target), spans in found.items():
        yield _dangling(code, severity, target, spans)


CHECK = Check(
    "references",
    {"dangling": 0.5, "invalid": 0.6},
    (
        "check.no_chunk",
        "check.no_entity",
        "check.no_end",
        "check.no_condition",
        "check.no_skill",
        "check.undeclared_state",
        "check.never_produced",
        "check.not_a_state",
    ),
    of_the_text(find),
)
