"""A CtxFST file as plain records: what every conversion reads from and writes to."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from memlens_core.model import Chunk, Document, Entity, Passage, Relation, Span
from memlens_core.sources.ctxfst import LISTS, relation_type
from memlens_core.sources.front_matter import front_matter_length
from memlens_core.sources.schema import Names, stem
from memlens_core.text import count_tokens, plain, split_lines

Record = dict[str, Any]
CONDITIONS = {
    "preconditions": "REQUIRES",
    "postconditions": "LEADS_TO",
    "related_skills": "RELATED_SKILL",
}
ABOUT = ("entities", "state_refs")
_CHUNK_TOKENS = 400


class Link(NamedTuple):
    """A relation or a condition."""

    source: str
    type: str
    target: str
    negated: bool

    @classmethod
    def of(cls, source: str, kind: str, written: str) -> Link:
        return cls(source, relation_type(kind), written.removeprefix("NOT "), written[:4] == "NOT ")

    @property
    def written_target(self) -> str:
        return "NOT " * self.negated + self.target

    def record(self) -> Record:
        return {"source": self.source, "relation": self.type, "target": self.written_target}

    def __str__(self) -> str:
        return f"{self.source} {self.type} {self.written_target}"


@dataclass(slots=True)
class Block:
    """A chunk, or with no record, the headings between two chunks."""

    text: str
    record: Record = field(default_factory=dict)
    line: int = 0
    end_line: int = 0

    @property
    def about(self) -> list[str]:
        return [entity_id for key in ABOUT for entity_id in self.record.get(key, ())]


@dataclass(slots=True)
class Page:
    path: str
    front: Record = field(default_factory=dict)
    entities: list[Record] = field(default_factory=list)
    relations: list[Record] = field(default_factory=list)
    body: list[Block] = field(default_factory=list)
    skill: bool = False
    """A SKILL.md whose front matter is its entity and no more."""

    @property
    def chunks(self) -> list[Block]:
        return [block for block in self.body if block.record]

    def links(self) -> Iterator[Link]:
        for entity in self.entities:
            for key, kind in CONDITIONS.items():
                yield from (Link.of(entity["id"], kind, item) for item in entity.get(key, ()))
        yield from map(_link, self.relations)

    def keep_links(self, keep: Callable[[Link], bool]) -> None:
        self.relations = [record for record in self.relations if keep(_link(record))]
        for entity in self.entities:
            for key in CONDITIONS.keys() & entity.keys():
                links = (Link.of(entity["id"], CONDITIONS[key], item) for item in entity[key])
                entity[key] = [link.written_target for link in links if keep(link)]

    def used_ids(self) -> list[str]:
        ends = [end for link in self.links() for end in (link.source, link.target)]
        return list(dict.fromkeys([i for chunk in self.chunks for i in chunk.about] + ends))

    def declare_used(self, entities: Mapping[str, Record]) -> None:
        """Name the entities that other files describe, so that this file is valid by itself."""
        own = {entity["id"] for entity in self.entities}
        used = (entities[i] for i in self.used_ids() if i in entities and i not in own)
        brief = ("id", "name", "type", "inferred")
        self.entities += [{key: entity[key] for key in brief if key in entity} for entity in used]

    def name_ends(self, marker: str) -> None:
        """Beside each marked relation, whom it is about: the id of a Chinese name is a hash."""
        names = {entity["id"]: entity["name"] for entity in self.entities}
        for record in self.relations:
            if marker in record:
                link = _link(record)
                record["names"] = [names.get(end, end) for end in (link.source, link.target)]


def _link(record: Record) -> Link:
    return Link.of(record["source"], record["relation"], record["target"])


def filled(**values: Any) -> Record:
    return {key: value for key, value in values.items() if value not in (None, "", [], {})}


def page_of(document: Document, names: Names) -> Page:
    """What the document declares, with the rest of its text cut into chunks at its headings."""
    declared = [relation for relation in document.relations if not relation.inferred]
    conditions: dict[str, Record] = {}
    for r in declared:
        if r.origin in CONDITIONS:
            conditions.setdefault(r.source, {}).setdefault(r.origin, []).append(_target(r))
    entities = _firsts(entity_record(e) for e in document.entities if not e.inferred)
    chunks = {chunk.id: _block(chunk) for chunk in reversed(document.chunks)}
    loose = list(_loose_blocks(document, list(chunks.values()), names))
    page = Page(
        document.path,
        {f"original_{k}" if k in LISTS else k: v for k, v in document.front.items() if v != []},
        [entity | conditions.get(entity["id"], {}) for entity in entities],
        [relation_record(r) for r in declared if r.origin not in CONDITIONS],
        sorted([*reversed(chunks.values()), *loose], key=lambda block: block.line),
    )
    if document.format == "skill":
        page.front = {}
        page.skill = len(entities) == 1 and not chunks and not page.relations
        for block in loose:
            block.record["entities"] = [entities[-1]["id"]]
    return page


def names_in(documents: Iterable[Document]) -> Names:
    names = Names()
    for document in documents:
        names.reserve(*(chunk.id for chunk in document.chunks))
        names.reserve(*(entity.id for entity in document.entities))
    return names


def _firsts(records: Iterable[Record]) -> list[Record]:
    """An id that is declared twice is one record, led by the first."""
    merged: dict[str, Record] = {}
    for record in records:
        first = merged.setdefault(record["id"], record)
        first |= {key: value for key, value in record.items() if key not in first}
    return list(merged.values())


def _target(relation: Relation) -> str:
    return "NOT " * relation.negated + relation.target


def entity_record(e: Entity) -> Record:
    named = {"id": e.id, "name": e.name, "type": e.type}
    return named | filled(aliases=list(e.aliases), description=e.description) | dict(e.fields)


def relation_record(r: Relation) -> Record:
    edge = {"source": r.source, "relation": r.type, "target": _target(r)}
    return edge | filled(score=r.score) | dict(r.fields)


def _block(chunk: Chunk) -> Block:
    references = {key: list(chunk.targets(key)) for key in (*ABOUT, "dependencies")}
    priority = "" if chunk.priority == "medium" else chunk.priority
    record = {"id": chunk.id, "context": chunk.context}
    record |= filled(tags=list(chunk.tags), **references, priority=priority) | dict(chunk.fields)
    return Block(chunk.text, record, chunk.span.line, chunk.span.end_line)


def chunk_record(passage: Passage, line: int, names: Names) -> Record:
    """For the chunk that starts at this line and is introduced by this passage."""
    path = passage.span.path
    titles = [*passage.context, *[plain(passage.text)[:200]] * (passage.kind == "heading")]
    return {
        "id": names.chunk_id(path, titles[-1] if titles else ""),
        "context": " › ".join(titles) or stem(path),
        "source": f"{path}:{line}",
    } | filled(created_at=passage.date)


def _loose_blocks(document: Document, chunks: list[Block], names: Names) -> Iterator[Block]:
    lines = [] if document.format == "graph" else split_lines(document.text)
    starting = {passage.span.line: passage for passage in document.passages}
    taken = set(range(1, front_matter_length(lines) + 1))
    taken.update(line for chunk in chunks for line in range(chunk.line, chunk.end_line + 1))
    if document.format == "ctxfst":  # the spelling in sections declares in the body
        taken.update(e.span.line for e in document.entities if not e.inferred)
        taken.update(r.span.line for r in document.relations if not r.inferred)
        taken.update(n for n, p in starting.items() if p.kind == "meta" and lines[n - 1][:1] == "#")
    for piece in _pieces(lines, starting, taken):
        written = [number for number in piece if lines[number - 1].strip()]
        if written:
            first, last = written[0], written[-1]
            passages = [starting[number] for number in piece if number in starting]
            prose = next((p for p in passages if p.kind != "heading"), None)
            block = Block("\n".join(lines[first - 1 : last]), {}, first, last)
            if prose or document.format != "ctxfst":
                lead = [p for p in passages if p.kind == "heading"][-1:] or passages[:1]
                whole = Passage(Span.at(document.path, first), "paragraph", "", date=document.date)
                block.record = chunk_record(lead[0] if lead else whole, first, names)
            yield block


def _pieces(
    lines: list[str], starting: Mapping[int, Passage], taken: set[int]
) -> Iterator[list[int]]:
    """Runs of free line numbers, cut at a heading, or in a long run at an unindented line."""
    piece: list[int] = []
    tokens = 0
    for number, line in enumerate(lines, 1):
        kind = starting[number].kind if number in starting else ""
        fresh = kind in ("bullet", "paragraph", "label") and not line[:1].isspace()
        if number in taken or (tokens and kind == "heading") or (fresh and tokens > _CHUNK_TOKENS):
            yield piece
            piece, tokens = [], 0
        if number not in taken:
            piece.append(number)
            if kind and kind != "heading":
                tokens += count_tokens(starting[number].text)
    yield piece
