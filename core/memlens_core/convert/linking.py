"""Write down what memlens infers: entities, relations, and which chunk is about what."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from memlens_core.convert.pages import Link, Page, Record, filled
from memlens_core.graph.ids import INFERRED, inferred_id, name_key, name_units
from memlens_core.model import Document, Entity, Relation
from memlens_core.sources.ctxfst import relation_type
from memlens_core.sources.schema import FALLBACK, MAPPING, Names, typed
from memlens_core.text import gist, word_map


class _Mentions:
    """Finds entities in a text by name or alias."""

    def __init__(self, entities: list[Entity]) -> None:
        called = [(e.name, e) for e in entities] + [(a, e) for e in entities for a in e.aliases]
        self.ids = {name_key(name): entity.id for name, entity in reversed(called)}
        self._starts = {key[: length + 1] for key in self.ids for length in range(len(key))}

    def among(self, units: list[str]) -> Iterator[str]:
        for start in range(len(units)):
            key, stop = "", start
            while stop < len(units) and (key := key + units[stop]) in self._starts:
                stop += 1
                if key in self.ids and len(key) > 1:
                    yield self.ids[key]


class Linker:
    def __init__(self, entities: Iterable[Entity], names: Names, *, excerpt: bool = False) -> None:
        """An excerpt holds no declarations, so it must declare whichever entity it uses."""
        entities = list(entities)
        declared = [entity for entity in entities if not entity.inferred]
        inferred = sorted((e for e in entities if e.inferred), key=_standing)
        self._own = _Mentions(inferred)
        self._inferred = {entity.id: entity for entity in reversed(inferred)}
        for entity in reversed(inferred):
            self._inferred |= dict.fromkeys(map(inferred_id, entity.aliases), entity)
        self._names = names
        self._declared = _Mentions(declared)
        self._undeclared = {entity.id: entity for entity in declared if excerpt}
        self._ids = {inferred_id(key): entity_id for key, entity_id in self._declared.ids.items()}
        """From an inferred id to the one that is written. A declared namesake absorbs it."""
        self._stated: list[tuple[Link, str, Record]] = []

    def link(self, page: Page, document: Document, relations: Iterable[Relation]) -> None:
        inferred, own = self._inferred, self._own
        chunks = page.chunks
        about: list[list[str]] = [[] for _ in chunks]

        def written(entity_id: str) -> str:
            if entity_id in inferred and entity_id not in self._ids:
                entity_id = inferred[entity_id].id
            if entity_id in inferred and entity_id not in self._ids:
                name = inferred[entity_id].name
                self._ids[entity_id] = self._names.entity_id(name, readable=True)
                page.entities.append(_record(inferred[entity_id], self._ids[entity_id]))
            return self._ids.get(entity_id, entity_id)

        def note(line: int, *ids: str) -> None:
            at = bisect_right(chunks, line, key=lambda chunk: chunk.line) - 1
            if at >= 0 and line <= chunks[at].end_line:
                about[at] += map(written, ids)

        for chunk in chunks:
            units = name_units(chunk.text)
            note(chunk.line, *self._declared.among(units), *own.among(units))
        dates = {}
        for passage in document.passages:
            dates[passage.span] = passage.date
            if (subject := inferred_id(passage.subject)) in inferred:
                note(passage.span.line, subject)
        for r in relations:
            if not r.inferred or not all(map(self._knows, (r.source, r.target))):
                continue
            note(r.span.line, r.source, r.target)
            link = Link(written(r.source), relation_type(r.type), written(r.target), r.negated)
            if link.source != link.target and r.basis == "model":
                page.relations.append(_mapped(link, r))
            elif link.source != link.target:
                record = link.record() | {"inferred": True, "source_line": str(r.span)}
                page.relations.append(record)
                self._stated.append((link, dates.get(r.span) or "", record))
        for chunk, ids in zip(chunks, about, strict=True):
            # An author's own list of what a chunk is about is left as it is.
            if not chunk.about and ids:
                chunk.record |= {"entities": list(dict.fromkeys(ids)), "inferred": ["entities"]}
        for entity_id in page.used_ids():
            if entity_id in self._undeclared:
                page.entities.append(_record(self._undeclared.pop(entity_id), entity_id))

    def _knows(self, end: str) -> bool:
        return end in self._inferred or end in self._ids or not end.startswith(INFERRED)

    def mark_superseded(self) -> None:
        """A relation that a later line reverses must not be written down as if it still held."""
        latest: dict[tuple[object, ...], str] = {}
        for link, date, _ in self._stated:
            stance = _stance(link)
            latest[stance] = max(date, latest.get(stance, ""))
        for link, date, record in self._stated:
            *about, holds = _stance(link)
            if latest.get((*about, not holds), "") > date:
                record["status"] = "superseded"


def _standing(entity: Entity) -> tuple[int, bool]:
    """Of several with one name, that which a model knows best leads, or else one with aliases."""
    return -entity.fields.get("weight", 0), not entity.aliases


def _mapped(link: Link, read: Relation) -> Record:
    """As one of CtxFST's own relations, with the model's words beside it."""
    if read.type == "contains":  # it is the part that needs the whole
        link = link._replace(source=link.target, target=link.source)
    said = {"keywords": [read.type.replace("_", " ")], "read_by": read.fields["model"]}
    record = link._replace(type=MAPPING.get(read.type, FALLBACK)).record()
    return record | said | {"inferred": True, "source_line": str(read.span)}


def _stance(link: Link) -> tuple[str, str, str, bool]:
    """Its ends, the topic that it speaks to, and whether it says yes."""
    verb = gist(link.type.removeprefix("NOT_"))
    side = word_map("relation_sides").get(verb, f"+{verb}")
    return link.source, link.target, side[1:], (side[0] == "+") != link.type.startswith("NOT_")


def _record(entity: Entity, entity_id: str) -> Record:
    kind = {"type": entity.type}
    if entity.inferred:
        kind = typed("" if entity.type == "thing" else entity.type)
    named = {"id": entity_id, "name": entity.name} | kind
    marks = filled(aliases=list(entity.aliases), inferred=entity.inferred or None)
    return named | marks | {"source": str(entity.span)}
