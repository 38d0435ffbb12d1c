"""CtxFST as the argument of LightRAG's `insert_custom_kg`, with a sidecar."""

from collections.abc import Mapping
from pathlib import Path

from memlens_core.convert.lightrag import accepted
from memlens_core.convert.lightrag.sidecar import (
    LABEL,
    SIDECAR,
    SentEdge,
    SentNode,
    Sidecar,
    as_json,
)
from memlens_core.convert.output import Conversion, tally, write_files
from memlens_core.convert.pages import CONDITIONS, Link, Page, Record, names_in, page_of
from memlens_core.convert.source import read_source
from memlens_core.model import Message, Progress, ignore_progress
from memlens_core.sources.document import read_document
from memlens_core.sources.schema import Names
from memlens_core.text.secrets import secret_values

CUSTOM_KG = "custom_kg.json"
_NOT_PROSE = {"id", "name", "type", "description", "source", "source_chunks", *CONDITIONS}


def ctxfst_to_lightrag(
    source: Path, out: Path, *, force: bool = False, progress: Progress = ignore_progress
) -> Conversion:
    documents, losses = read_source(source, read_document, progress)
    names = names_in(documents)
    pages = [page_of(document, names) for document in documents]
    chunks = _chunks(pages)
    nodes = _nodes(pages)
    links = list(dict.fromkeys(link for page in pages for link in page.links()))
    pairs: dict[frozenset[str], list[Link]] = {}
    for link in links:
        if link.source != link.target and link.source in nodes and link.target in nodes:
            pairs.setdefault(frozenset((link.source, link.target)), []).append(link)
    notes = _notes(pages)
    edges = [_edge(group, nodes, notes) for group in pairs.values()]
    graph = {
        "chunks": list(chunks.values()),
        "entities": [_entity(node, chunks) for node in nodes.values()],
        "relationships": [_relationship(edge, nodes, chunks) for edge in edges],
    }
    sidecar = Sidecar(nodes, edges, pages, {d.path: d.text for d in documents})
    files = {CUSTOM_KG: as_json(graph), SIDECAR: sidecar.dump()}
    unsent = [link for link in links if frozenset((link.source, link.target)) not in pairs]
    losses += tally("convert.plain_files", (d.path for d in documents if d.format == "markdown"))
    losses += tally("convert.links_unsent", unsent) + _losses(pages, nodes)
    done = Conversion(write_files(files, out, source, force=force), losses)
    return done.hiding(secret_values(*(document.text for document in documents)))


def _chunks(pages: list[Page]) -> dict[str, Record]:
    """By the id that LightRAG will give each."""
    chunks: dict[str, Record] = {}
    for page in pages:
        for order, chunk in enumerate(page.chunks):
            key = accepted.chunk_key(chunk.text)
            if accepted.chunk_text(chunk.text) and key not in chunks:
                chunks[key] = {
                    "content": accepted.chunk_content(chunk.text),
                    "source_id": f"{LABEL}{page.path}#{chunk.record['id']}",
                    "chunk_order_index": order,
                    "file_path": accepted.line(page.path),
                }
    return chunks


def _nodes(pages: list[Page]) -> dict[str, SentNode]:
    declarations: dict[str, list[Record]] = {}
    keys: dict[str, dict[str, None]] = {}
    for page in pages:
        for entity in page.entities:
            declarations.setdefault(entity["id"], []).append(entity)
        for chunk in page.chunks:
            for entity_id in chunk.about if accepted.chunk_text(chunk.text) else ():
                keys.setdefault(entity_id, {})[accepted.chunk_key(chunk.text)] = None
    names = Names()
    return {
        entity_id: SentNode(
            names.claim(accepted.name(records[0]["name"])),
            accepted.line(records[0]["type"]),
            _description(records),
            list(keys.get(entity_id, ())),
        )
        for entity_id, records in declarations.items()
    }


def _description(records: list[Record]) -> str:
    """LightRAG searches only the name and this, so the aliases and own fields go in too."""
    parts = [f"{records[0]['name']} ({records[0]['type']})"]
    for record in records:
        parts.append(record.get("description", ""))
        for key, value in record.items():
            if key not in _NOT_PROSE:
                listed = value if isinstance(value, list) else [value]
                parts.append(f"{key}: {', '.join(map(str, listed))}")
    return accepted.line("; ".join(dict.fromkeys(filter(None, parts))))


def _notes(pages: list[Page]) -> dict[Link, str]:
    return {
        Link.of(record["source"], record["relation"], record["target"]): str(record["description"])
        for page in pages
        for record in page.relations
        if record.get("description")
    }


def _edge(links: list[Link], nodes: Mapping[str, SentNode], notes: Mapping[Link, str]) -> SentEdge:
    """LightRAG keeps one undirected edge for a pair, so its description tells the directions."""
    sentences = []
    for link in links:
        named = link._replace(source=nodes[link.source].name, target=nodes[link.target].name)
        sentences += [str(named), notes.get(link, "")]
    return SentEdge(
        [links[0].source, links[0].target],
        list(dict.fromkeys(map(accepted.keyword, links))),
        accepted.line("; ".join(filter(None, sentences))),
    )


def _evidence(keys: list[str], chunks: Mapping[str, Record]) -> Record:
    """An entity or a relationship takes one chunk."""
    if not keys:
        return {"source_id": "", "file_path": "custom_kg"}
    return {field: chunks[keys[0]][field] for field in ("source_id", "file_path")}


def _entity(node: SentNode, chunks: Mapping[str, Record]) -> Record:
    named = {"entity_name": node.name, "entity_type": node.type, "description": node.description}
    return named | _evidence(node.chunks, chunks)


def _relationship(
    edge: SentEdge, nodes: Mapping[str, SentNode], chunks: Mapping[str, Record]
) -> Record:
    source, target = (nodes[entity_id] for entity_id in edge.ids)
    return {
        "src_id": source.name,
        "tgt_id": target.name,
        "description": edge.description,
        "keywords": ",".join(edge.keywords),
        "weight": 1.0,
    } | _evidence(sorted(set(source.chunks).intersection(target.chunks)), chunks)


def _losses(pages: list[Page], nodes: Mapping[str, SentNode]) -> list[Message]:
    first_names = {e["id"]: e["name"] for page in reversed(pages) for e in page.entities}
    renamed = (f"{first_names[i]} → {n.name}" for i, n in nodes.items() if first_names[i] != n.name)
    seen, unsent, trimmed = {""}, [], []
    for chunk in (chunk for page in pages for chunk in page.chunks):
        held = accepted.chunk_text(chunk.text)
        if held in seen:
            unsent.append(chunk.record["id"])
        elif held != chunk.text.strip():
            trimmed.append(chunk.record["id"])
        seen.add(held)
    return [
        Message("convert.sidecar_holds", file=SIDECAR),
        *tally("convert.names_changed", renamed),
        *tally("convert.chunks_unsent", unsent),
        *tally("convert.chunks_trimmed", trimmed),
        *tally("convert.several_chunks", (n.name for n in nodes.values() if len(n.chunks) > 1)),
    ]
