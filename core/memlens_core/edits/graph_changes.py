"""What a change to the graph comes to in the Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from memlens_core.edits import swaps
from memlens_core.edits.ctxfst_file import CtxfstFile
from memlens_core.edits.draft import Draft
from memlens_core.edits.proposal import ProposedEdit, passage_at
from memlens_core.graph.ids import name_key
from memlens_core.index import Graph, Index
from memlens_core.model import Entity, MemlensError, Message, Relation
from memlens_core.sources.ctxfst import relation_type
from memlens_core.sources.schema import Names
from memlens_core.text.diff import blocks

_STEPS = ("REQUIRES", "LEADS_TO")
"""A new name at the start of one of these is a skill, and at its end a state."""


class GraphChange:
    """Call one of the changes, and then take its `edits`. Nothing is written."""

    def __init__(self, index: Index) -> None:
        self._index, self._graph = index, Graph(index)
        self._files: dict[str, CtxfstFile] = {}
        self._new: dict[str, Entity] = {}
        self._rewordings: list[ProposedEdit] = []

    def relate(self, first: str, kind: str, second: str, path: str) -> None:
        """By name. Whichever end nothing declares is declared in that file too."""
        file, kind = self._file(path), relation_type(kind.strip())
        types = ("skill", "state") if kind in _STEPS else ("concept", "concept")
        source, target = (
            self._declared(first, types[0], file),
            self._declared(second, types[1], file),
        )
        known = {(r.source, r.type, r.target, r.negated) for r in self._graph.declared_relations()}
        if source.id == target.id or (source.id, kind, target.id, False) in known:
            raise MemlensError("edit.no_change")
        relation = Relation(source.id, kind, target.id, file.seen)
        file.relate(relation, to_a_state=target.type == "state")

    def remove(self, relation: Relation) -> None:
        self._file(relation.span.path).unrelate(relation)

    def flip(self, relation: Relation) -> None:
        flipped = replace(relation, source=relation.target, target=relation.source)
        self._file(relation.span.path).flip(relation, flipped)

    def rename(self, entity: Entity, name: str) -> None:
        """A declared entity's name changes at once; sentences that use it wait for a tick."""
        other = self._graph.called(name)
        if other and other.id != entity.id and not other.inferred:
            raise MemlensError("edit.name_taken", name=name)
        declaring = self._declaring(entity)
        for file in (file for file in declaring if not file.is_sectioned):
            file.set(entity.id, "name", name)
        if any(file.is_sectioned for file in declaring):  # there the id is the name
            prefix, colon, _ = entity.id.partition(":")
            for file in self._using(entity):
                file.replace_id(entity.id, (prefix + colon) * bool(colon) + _hyphenated(name))
        self._reword(entity.name, name, ticked=entity.inferred)

    def retype(self, entity: Entity, kind: str, path: str = "") -> None:
        """One that nothing declares is declared in the file at `path`."""
        if entity.inferred:
            self._declare(entity.name, kind, self._file(path))
        for file in self._declaring(entity):
            own = file.entity(entity.id)
            if own and file.is_sectioned:  # a state stands in another section
                file.undeclare(own)
                file.declare(replace(own, type=kind))
            else:
                file.set(entity.id, "type", kind)

    def merge(self, entity: Entity, kept: Entity, path: str = "") -> None:
        """Its relations and chunks go to `kept`, and its names become aliases.

        Only front matter can hold those. If `kept` is in none, it is declared in that at `path`.
        """
        home = next((file for file in self._declaring(kept) if not file.is_sectioned), None)
        if not home:
            home = self._file(path, prefers_sections=False)
            if kept.inferred:
                kept = self._declare(kept.name, _type_of(kept, "concept"), home)
            else:
                home.declare(kept)
        for file in self._using(entity):
            self._hand_over(file, entity, kept)
        for name in entity.name, *entity.aliases:
            if name_key(name) not in map(name_key, (kept.name, *kept.aliases)):
                home.add_alias(kept.id, name)

    def drop(self, entity: Entity) -> None:
        """With its relations, and the tags that name it."""
        for file in self._using(entity):
            for relation in file.relations:
                if entity.id in (relation.source, relation.target):
                    file.unrelate(relation)
            file.untag(entity.id)
            if own := file.entity(entity.id):
                file.undeclare(own)

    def edits(self) -> Iterator[ProposedEdit]:
        for file in self._files.values():
            for a, b, c, d in blocks(file.seen.file_lines(), file.lines):
                span = file.seen.to(min(a + 1, b), b)
                new = "".join(f"{line}\n" for line in file.lines[c:d])
                new = new if new.endswith("\n\n") else new[:-1]
                passage, reason = passage_at(self._index, span), Message("review.graph")
                yield ProposedEdit(span, passage, new, reason, ticked=True, adds=a == b)
        yield from self._rewordings

    def _hand_over(self, file: CtxfstFile, entity: Entity, kept: Entity) -> None:
        """A relation that `kept` has already, or that would join it to itself, goes."""
        known = {(r.source, r.type, r.target, r.negated) for r in self._graph.declared_relations()}
        for r in (r for r in file.relations if entity.id in (r.source, r.target)):
            source, target = (kept.id if end == entity.id else end for end in (r.source, r.target))
            if source == target or (source, r.type, target, r.negated) in known:
                file.unrelate(r)
            elif r.source == entity.id and r.origin != "relations":
                file.unrelate(r)
                file.relate(replace(r, source=source), to_a_state=True)
        if own := file.entity(entity.id):
            file.undeclare(own)
        file.replace_id(entity.id, kept.id)

    def _declared(self, name: str, kind: str, file: CtxfstFile) -> Entity:
        entity = self._new.get(name_key(name)) or self._graph.called(name)
        if entity and not entity.inferred:
            return entity
        return self._declare(entity.name if entity else name, _type_of(entity, kind), file)

    def _declare(self, name: str, kind: str, file: CtxfstFile) -> Entity:
        if not name_key(name):
            raise MemlensError("edit.no_name", name=name)
        ids = Names()
        ids.reserve(*self._graph.declared(), *(entity.id for entity in self._new.values()))
        if file.is_sectioned:
            entity_id = ids.claim(f"{'state' if kind == 'state' else 'entity'}:{_hyphenated(name)}")
        else:
            entity_id = ids.entity_id(name, readable=True)
        entity = self._new[name_key(name)] = Entity(entity_id, name, kind, file.seen)
        if file.document.format != "skill":  # its conditions need no declaration
            file.declare(entity)
        return entity

    def _reword(self, old: str, new: str, *, ticked: bool) -> None:
        edits = (e for e in swaps.replacing(self._index, old, new) if e.passage.kind != "meta")
        self._rewordings += [replace(edit, ticked=edit.ticked and ticked) for edit in edits]

    def _declaring(self, entity: Entity) -> list[CtxfstFile]:
        return [file for file in self._using(entity) if file.entity(entity.id)]

    def _using(self, entity: Entity) -> list[CtxfstFile]:
        """A built graph is left to its script."""
        documents = () if entity.inferred else self._index.documents().values()
        written = (d for d in documents if d.format in ("ctxfst", "skill"))
        return [self._file(d.path) for d in written if entity.id in d.text]

    def _file(self, path: str, *, prefers_sections: bool = True) -> CtxfstFile:
        if path not in self._files:
            seen = Draft.at_end(self._index, path).span  # refused if the agent would not read it
            self._files[path] = CtxfstFile(seen, prefers_sections=prefers_sections)
        return self._files[path]


def _type_of(entity: Entity | None, otherwise: str) -> str:
    return entity.type if entity and entity.type not in ("thing", "note") else otherwise


def _hyphenated(name: str) -> str:
    return re.sub(r"[\s|`,，\[\]]+", "-", name).strip("-")
