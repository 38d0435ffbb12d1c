"""A LightRAG working folder as CtxFST, a file for each of its documents."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from memlens_core.convert.lightrag.edges import Edges
from memlens_core.convert.lightrag.restoring import Restored, restore
from memlens_core.convert.lightrag.sidecar import LABEL, SIDECAR, read_sidecar
from memlens_core.convert.lightrag.store import Item, Store, StoredChunk, read_store
from memlens_core.convert.output import Conversion, tally, write_files
from memlens_core.convert.pages import Block, Page, filled
from memlens_core.convert.render import render_all
from memlens_core.model import MemlensError, Message, Progress, ignore_progress
from memlens_core.sources.schema import FALLBACK, Names, digest, stem, typed
from memlens_core.text import printable
from memlens_core.text.secrets import secret_values

_PAGE_CHUNKS = 100
_NOT_IN_FILE_NAME = re.compile(r'[\s<>:"|?*\ufffd]+')


def lightrag_to_ctxfst(
    source: Path,
    out: Path,
    *,
    mapping: Mapping[str, str] | None = None,
    force: bool = False,
    progress: Progress = ignore_progress,
) -> Conversion:
    """`mapping` goes from a LightRAG keyword to a relation type, and overrides the usual rules."""
    store = read_store(source)
    sidecar = read_sidecar(store)
    restored = restore(sidecar, store) if sidecar else Restored()
    additions = _Additions(store, restored)
    added = additions.read(mapping or {})
    untouched: dict[str, str] = {}
    if sidecar:
        same = (old for old, new in zip(sidecar.pages, restored.pages, strict=True) if old == new)
        untouched = {page.path: sidecar.texts[page.path] for page in same}
    changed = [page for page in restored.pages if page.path not in untouched]
    files, losses = render_all([*changed, *added], progress)
    if not files and not untouched:
        raise MemlensError("convert.empty_store", path=store.folder)
    losses += restored.losses + tally("convert.rewritten", (page.path for page in changed))
    losses += additions.losses()
    done = Conversion(write_files(untouched | files, out, store.folder, force=force), losses)
    return done.hiding(secret_values(*untouched.values(), *files.values()))


@dataclass(slots=True)
class _Additions:
    """All that a store holds beyond what was exported to it."""

    store: Store
    restored: Restored
    pages: list[Page] = field(default_factory=list)
    _names: Names = field(default_factory=Names)
    _ids: dict[str, str] = field(default_factory=dict)
    _chunks: dict[str, Block] = field(default_factory=dict)
    _homes: dict[str, Page] = field(default_factory=dict)
    """The new page of each chunk, by LightRAG's id."""

    def read(self, mapping: Mapping[str, str]) -> list[Page]:
        self._ids, self._chunks = dict(self.restored.ids), dict(self.restored.chunks)
        for page in self.restored.pages:
            self._names.reserve(page.path, *page.used_ids(), *(e["id"] for e in page.entities))
            self._names.reserve(*(chunk.record["id"] for chunk in page.chunks))
        self._add_chunks()
        for name, node in sorted(self.store.nodes.items()):
            self._add_node(name, node)
        edges = Edges(mapping, (link for page in self.restored.pages for link in page.links()))
        for edge in self.store.edges.values():
            self._add_edge(edge, edges)
        declaring = [page for page in (*self.restored.pages, *self.pages) if not page.skill]
        entities = {entity["id"]: entity for page in declaring for entity in page.entities}
        for page in self.pages:
            page.declare_used(entities)
            page.name_ends("direction")
        return self.pages

    def losses(self) -> list[Message]:
        entities = [entity for page in self.pages for entity in page.entities]
        relations = [relation for page in self.pages for relation in page.relations]
        items = (*self.store.nodes.values(), *self.store.edges.values())
        missing = {i for item in items for i in item.values("source_id")} - self._chunks.keys()
        unmapped = (
            k for r in relations if r["relation"] == FALLBACK for k in r.get("keywords", ())
        )
        exported = any(chunk.label.startswith(LABEL) for chunk in self.store.chunks.values())
        guessed = (
            f"{r['source']} {r['relation']} {r['target']}" for r in relations if "direction" in r
        )
        return [
            *[Message("convert.sidecar_missing", file=SIDECAR, path=str(self.store.folder))]
            * (exported and not self.restored.pages),
            *tally("convert.directions_guessed", guessed),
            *tally("convert.keywords_unmapped", dict.fromkeys(unmapped)),
            *tally("convert.types_replaced", (e["name"] for e in entities if "original_type" in e)),
            *tally("convert.no_conditions", (e["name"] for e in entities if "preconditions" in e)),
            *tally("convert.chunks_missing", sorted(missing)),
            Message("convert.vectors_left"),
        ]

    def _new_page(self, file: str) -> Page:
        name = _NOT_IN_FILE_NAME.sub("-", printable(re.split(r"[/\\]", file)[-1]))
        page = Page(self._names.file(name.lstrip(".-")[-60:] or "lightrag"), {"source": "LightRAG"})
        self.pages.append(page)
        return page

    def _add_chunks(self) -> None:
        documents: dict[tuple[str, str], list[StoredChunk]] = {}
        for chunk in self.store.chunks.values():
            if chunk.id not in self._chunks:
                documents.setdefault((chunk.file, chunk.document), []).append(chunk)
        for (file, document), chunks in sorted(documents.items()):
            title = stem(file) or document or "LightRAG"
            for number, chunk in enumerate(sorted(chunks, key=lambda chunk: chunk.order)):
                page = self.pages[-1] if number % _PAGE_CHUNKS else self._new_page(file or document)
                record = {
                    "id": self._names.claim(f"lightrag:{digest(chunk.id, 10)}"),
                    "context": f"{title} ({number + 1}/{len(chunks)})",
                } | filled(source=file, original_id=chunk.id)
                self._chunks[chunk.id], self._homes[chunk.id] = Block(chunk.text, record), page
                page.body.append(self._chunks[chunk.id])

    def _home(self, item: Item) -> Page:
        """The page of its first new chunk, or else the first page."""
        homes = (self._homes[i] for i in item.values("source_id") if i in self._homes)
        return next(homes, None) or (self.pages[0] if self.pages else self._new_page(""))

    def _add_node(self, name: str, node: Item) -> None:
        if name not in self._ids:
            self._ids[name] = self._names.entity_id(name)
            self._home(node).entities.append(
                {"id": self._ids[name], "name": name}
                | typed(node.type)
                | filled(description="\n".join(node.values("description")), attributes=node.extras)
                | {"preconditions": [], "postconditions": []}
            )
        for chunk_id in node.values("source_id"):
            if chunk_id in self._homes or (
                chunk_id in self._chunks and name not in self.restored.ids
            ):
                self._chunks[chunk_id].record.setdefault("entities", []).append(self._ids[name])

    def _add_edge(self, edge: Item, edges: Edges) -> None:
        sent = self.restored.edges.get(frozenset(self._ids[name] for name in edge.names))
        chunks = [
            self._chunks[i].record["id"] for i in edge.values("source_id") if i in self._chunks
        ]
        for record in edges.relations(edge, self._ids, sent):
            self._home(edge).relations.append(record | filled(source_chunks=chunks))
