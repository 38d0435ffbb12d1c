"""Change what one CtxFST file declares, in that file's own spelling.

Each step is read back. One that changed anything else, as an unusual layout may, is refused.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from memlens_core.edits.anchor import Anchor
from memlens_core.edits.front_records import add_item, add_record, front_of, set_field
from memlens_core.index.index import parse
from memlens_core.model import Document, Entity, MemlensError, Relation, Span
from memlens_core.sources.front_matter import Node
from memlens_core.sources.sections import SECTIONS, has_sections, section_of

_CONDITIONS = {"REQUIRES": "preconditions", "LEADS_TO": "postconditions"}

_Fact = tuple[str, ...]


class CtxfstFile:
    def __init__(self, seen: Anchor, *, prefers_sections: bool = True) -> None:
        """The preference is for a file that declares nothing yet."""
        self.seen, self.lines = seen, seen.file_lines()
        document = self.document
        is_blank = document.format == "markdown"
        self.is_sectioned = has_sections(seen.path, list(document.passages)) or (
            is_blank and prefers_sections
        )

    @property
    def document(self) -> Document:
        return parse(self.seen.path, "".join(f"{line}\n" for line in self.lines).encode())

    @property
    def relations(self) -> list[Relation]:
        return [relation for relation in self.document.relations if not relation.inferred]

    def entity(self, entity_id: str) -> Entity | None:
        return next((e for e in self.document.entities if e.id == entity_id), None)

    def declare(self, entity: Entity) -> None:
        with self._changing(come=[("entity", entity.id)]):
            if self.is_sectioned:
                is_state = entity.type == "state"
                parts = entity.id, "" if is_state else entity.type, entity.description
                self._add_bullet(
                    "states" if is_state else "entities", " | ".join(filter(None, parts))
                )
            else:
                record = {"id": entity.id, "name": entity.name, "type": entity.type}
                add_record(self.lines, "entities", record)

    def undeclare(self, entity: Entity) -> None:
        """Its conditions go with its record, so take those out first."""
        with self._changing(gone=[("entity", entity.id)]):
            record = entity.span if self.is_sectioned else self._record(entity.id)
            del self.lines[record.line - 1 : record.end_line]

    def set(self, entity_id: str, key: str, value: str) -> None:
        """Its `name` or its `type`, in front matter."""
        with self._changing():
            set_field(self.lines, self._record(entity_id), key, value)
        self._require(getattr(self.entity(entity_id), key, None) == value)

    def add_alias(self, entity_id: str, alias: str) -> None:
        with self._changing():
            add_item(self.lines, self._record(entity_id), "aliases", alias)
        self._require(alias in getattr(self.entity(entity_id), "aliases", ()))

    def relate(self, relation: Relation, *, to_a_state: bool) -> None:
        """In front matter, the specification's own form is a condition of the record."""
        source, kind, target = _edge(relation)[1:]
        is_skill = self.document.format == "skill"
        with self._changing(come=[_edge(relation)]):
            if self.is_sectioned:
                self._add_bullet("relations", f"{source} {kind} {target}")
            elif kind in _CONDITIONS and (to_a_state or is_skill) and self.entity(source):
                add_item(self.lines, self._record(source), _CONDITIONS[kind], target)
            else:
                self._require(not is_skill)
                record = {"source": source, "relation": kind, "target": target}
                add_record(self.lines, "relations", record)

    def unrelate(self, relation: Relation) -> None:
        own = self._own(relation)
        with self._changing(gone=[_edge(own)]):
            if own.origin == "relations":
                del self.lines[own.span.line - 1 : own.span.end_line]
            else:
                self._drop_item(own.span, own.target)

    def flip(self, relation: Relation, flipped: Relation) -> None:
        own = self._own(relation)
        if own.origin != "relations":
            self.unrelate(own)
            self.relate(flipped, to_a_state=False)
            return
        with self._changing(gone=[_edge(own)], come=[_edge(flipped)]):
            self._swap([own.span], {own.source: own.target, own.target: own.source})

    def untag(self, entity_id: str) -> None:
        """Take it out of each chunk that names it."""
        for chunk in self.document.chunks[::-1]:
            for reference in chunk.references[::-1]:
                if reference.target == entity_id:
                    with self._changing(gone=[("about", chunk.id, entity_id)]):
                        self._drop_item(reference.span, entity_id)

    def replace_id(self, old: str, new: str) -> None:
        document, swap = self.document, {old: new, f"NOT {old}": f"NOT {new}"}
        spans = [entity.span for entity in document.entities if entity.id == old]
        spans += [r.span for r in self.relations if old in (r.source, r.target)]
        spans += [r.span for chunk in document.chunks for r in chunk.references if r.target == old]
        gone = list(self._facts().elements())
        with self._changing(gone, [tuple(swap.get(part, part) for part in f) for f in gone]):
            self._swap(spans, swap)

    def _own(self, relation: Relation) -> Relation:
        """Where it stands now, since other steps may have moved it."""
        same = [own for own in self.relations if _edge(own) == _edge(relation)]
        self._require(bool(same))
        return min(same, key=lambda own: abs(own.span.line - relation.span.line))

    def _record(self, entity_id: str) -> Node:
        front = front_of(self.lines)
        if self.document.format == "skill":
            return front
        found = [n for n in front.get("entities").items if n.get("id").text == entity_id]
        self._require(bool(found))
        return found[0]

    def _add_bullet(self, section: str, text: str) -> None:
        passages = self.document.passages
        titles = {p.text.lower(): p.span for p in passages if p.text.lower() in SECTIONS}
        bullets = [p for p in passages if section_of(p) == section]
        if bullets:
            self.lines.insert(bullets[-1].span.end_line, f"- {text}")
        elif section in titles:
            self.lines.insert(titles[section].end_line, f"- {text}")
        else:
            later = (titles[name] for name in SECTIONS[SECTIONS.index(section) :] if name in titles)
            at = min((span.line - 1 for span in later), default=len(self.lines))
            level = next((self.lines[span.line - 1].split()[0] for span in titles.values()), "##")
            above = [""] if at and self.lines[at - 1].strip() else []
            below = [""] if at < len(self.lines) else []
            self.lines[at:at] = [*above, f"{level} {section.title()}", f"- {text}", *below]

    def _drop_item(self, span: Span, entity_id: str) -> None:
        item = rf"""["']?(?:NOT\s+)?{_whole([entity_id])}["']?"""
        line = self.lines[span.line - 1]
        if re.fullmatch(rf"\s*- {item}\s*(?:#.*)?", line):
            del self.lines[span.line - 1]
        else:
            shorter = re.sub(rf"[,，]\s*{item}|{item}(?:[,，]\s*)?", "", line, count=1)
            self.lines[span.line - 1] = shorter

    def _swap(self, spans: Iterable[Span], ids: Mapping[str, str]) -> None:
        pattern = re.compile(_whole(ids))
        for at in {n for span in spans for n in range(span.line - 1, span.end_line)}:
            self.lines[at] = pattern.sub(lambda found: ids[found[0]], self.lines[at])

    def _facts(self) -> Counter[_Fact]:
        document = self.document
        facts: list[_Fact] = [("entity", e.id) for e in document.entities if not e.inferred]
        facts += [("about", c.id, r.target) for c in document.chunks for r in c.references]
        facts += [("fault", finding.message.code) for finding in document.faults]
        return Counter([*facts, *map(_edge, self.relations)])

    @contextmanager
    def _changing(self, gone: Iterable[_Fact] = (), come: Iterable[_Fact] = ()) -> Iterator[None]:
        self._require(self.document.format != "graph")  # a script builds it from the Markdown
        expected = self._facts() - Counter(gone) + Counter(come)
        yield
        self._require(self._facts() == expected)

    def _require(self, holds: bool) -> None:
        if not holds:
            raise MemlensError("edit.graph_by_hand", path=self.seen.path)


def _edge(relation: Relation) -> _Fact:
    return "edge", relation.source, relation.type, "NOT " * relation.negated + relation.target


def _whole(ids: Iterable[str]) -> str:
    return rf"(?<![\w:-])(?:{'|'.join(map(re.escape, ids))})(?![\w-])"
