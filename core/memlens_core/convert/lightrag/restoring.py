"""Bring exported pages back, with what was changed or deleted in LightRAG since."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass, field

from memlens_core.convert.lightrag import accepted
from memlens_core.convert.lightrag.sidecar import SIDECAR, SentEdge, SentNode, Sidecar
from memlens_core.convert.lightrag.store import Item, Store
from memlens_core.convert.output import tally
from memlens_core.convert.pages import ABOUT, Block, Link, Page, Record, filled
from memlens_core.model import MemlensError, Message


@dataclass(slots=True)
class Restored:
    """The part of a store that came from CtxFST. Empty if none did."""

    pages: list[Page] = field(default_factory=list)
    ids: dict[str, str] = field(default_factory=dict)
    """From a node's name to its entity's id."""
    chunks: dict[str, Block] = field(default_factory=dict)
    """By LightRAG's id."""
    edges: dict[frozenset[str], SentEdge] = field(default_factory=dict)
    """By pair of entity ids."""
    losses: list[Message] = field(default_factory=list)


def restore(sidecar: Sidecar, store: Store) -> Restored:
    pages = deepcopy(sidecar.pages)
    names = _current_names(sidecar, store)
    sent = {accepted.chunk_key(c.text): c for p in reversed(pages) for c in reversed(p.chunks)}
    keys = {chunk.id: accepted.chunk_key(chunk.text) for chunk in store.chunks.values()}
    restored = Restored(
        pages,
        ids={name: entity_id for entity_id, name in names.items()},
        chunks={chunk_id: sent[key] for chunk_id, key in keys.items() if key in sent},
        edges={frozenset(edge.ids): edge for edge in sidecar.edges},
    )
    if not names and not restored.chunks and (sidecar.entities or store.chunks or store.nodes):
        raise MemlensError("convert.sidecar_unrelated", file=SIDECAR, path=store.folder)
    deleted = sidecar.entities.keys() - names.keys()
    restored.losses = [
        *tally("convert.entities_deleted", sorted(deleted)),
        *tally("convert.links_deleted", _drop_links(restored, store, names, deleted)),
        *tally("convert.chunks_deleted", _drop_chunks(pages, set(keys.values()), deleted)),
    ]
    declarations: dict[str, list[Record]] = {}
    for page in pages:
        page.entities = [entity for entity in page.entities if entity["id"] not in deleted]
        for entity in page.entities:
            declarations.setdefault(entity["id"], []).append(entity)
    for entity_id, name in names.items():
        node, before = store.nodes[name], sidecar.entities[entity_id]
        _update(declarations[entity_id], before, node)
        known = set(before.chunks)
        for chunk_id in node.values("source_id"):
            if chunk_id in restored.chunks and keys[chunk_id] not in known:
                restored.chunks[chunk_id].record.setdefault("entities", []).append(entity_id)
    return restored


def _current_names(sidecar: Sidecar, store: Store) -> dict[str, str]:
    """By entity id. A renamed node is known by the description that it was sent with."""
    sent = {node.name for node in sidecar.entities.values()}
    newcomers = {
        node.values("description")[0]: name
        for name, node in store.nodes.items()
        if name not in sent and node.values("description")
    }
    names = {
        entity_id: node.name if node.name in store.nodes else newcomers.pop(node.description, "")
        for entity_id, node in sidecar.entities.items()
    }
    return {entity_id: name for entity_id, name in names.items() if name}


def _drop_links(
    restored: Restored, store: Store, names: dict[str, str], deleted: set[str]
) -> list[Link]:
    def survives(link: Link) -> bool:
        ends = frozenset((link.source, link.target))
        if ends not in restored.edges or ends & deleted:
            return not ends & deleted
        edge = store.edges.get(frozenset(names[end] for end in ends))
        return bool(edge and accepted.keyword(link).casefold() in map(str.casefold, edge.keywords))

    dropped = [link for page in restored.pages for link in page.links() if not survives(link)]
    for page in restored.pages:
        page.keep_links(survives)
    return dropped


def _drop_chunks(pages: list[Page], held: set[str], deleted: set[str]) -> list[str]:
    """Those that the store no longer holds, and every reference to what is gone."""

    def survives(block: Block) -> bool:
        was_sent = block.record and accepted.chunk_text(block.text)
        return not was_sent or accepted.chunk_key(block.text) in held

    dropped = [c.record["id"] for page in pages for c in page.chunks if not survives(c)]
    for page in pages:
        page.body = list(filter(survives, page.body))
    chunks = [chunk.record for page in pages for chunk in page.chunks]
    gone = dict.fromkeys(ABOUT, deleted)
    gone["dependencies"] = set(dropped) - {record["id"] for record in chunks}
    for record in chunks:
        for key in gone.keys() & record.keys():
            record[key] = [target for target in record[key] if target not in gone[key]]
    return dropped


def _update(declarations: list[Record], before: SentNode, node: Item) -> None:
    if node.names[0] != before.name:
        for record in declarations:
            record["name"] = node.names[0]
    record = next((r for r in declarations if "description" in r), declarations[0])
    own = record.get("description", "")
    parts = [part.replace(before.description, own).strip() for part in node.values("description")]
    record |= filled(description="\n".join(filter(None, parts)), attributes=node.extras)
    # Extraction retypes freely, and the planner depends on the author's `state` and `skill`.
    if node.type and node.type.casefold() != before.type.casefold():
        record["lightrag_type"] = node.type
