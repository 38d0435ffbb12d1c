"""Read the graph and the chunks of a LightRAG working folder."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from memlens_core.convert.source import existing
from memlens_core.model import MemlensError

GRAPH = "graph_chunk_entity_relation.graphml"
CHUNKS = "kv_store_text_chunks.json"
SEPARATOR = "<SEP>"
_PLACEHOLDERS = {"UNKNOWN", "manual_creation", "unknown_source", "custom_kg", "no-file-path", ""}
_INTERPRETED = {"entity_id", "entity_type", "description", "source_id", "keywords", "weight"}
_BOOKKEEPING = {"file_path", "created_at", "truncate"}


@dataclass(frozen=True, slots=True)
class Item:
    """A node, which has one name, or an edge, which has two."""

    names: tuple[str, ...]
    data: Mapping[str, str]

    def values(self, key: str) -> list[str]:
        parts = (part.strip() for part in self.data.get(key, "").split(SEPARATOR))
        return [part for part in dict.fromkeys(parts) if part not in _PLACEHOLDERS]

    @property
    def type(self) -> str:
        return next(iter(self.values("entity_type")), "")

    @property
    def keywords(self) -> list[str]:
        words = (w.strip() for value in self.values("keywords") for w in re.split("[,，]", value))
        return list(dict.fromkeys(filter(None, words)))

    @property
    def extras(self) -> dict[str, str]:
        """What someone other than LightRAG attached to it."""
        return {k: v for k, v in self.data.items() if k not in _INTERPRETED | _BOOKKEEPING}


@dataclass(frozen=True, slots=True)
class StoredChunk:
    id: str
    text: str
    file: str
    document: str
    """Empty for a chunk that was inserted as part of a graph."""
    order: int
    label: str


@dataclass(frozen=True, slots=True)
class Store:
    folder: Path
    nodes: dict[str, Item]
    edges: dict[frozenset[str], Item]
    chunks: dict[str, StoredChunk]


def read_store(source: Path) -> Store:
    graph = _find_graph(existing(source))
    chunks = graph.with_name(CHUNKS)
    return Store(graph.parent, *_read_graph(graph), _read_chunks(chunks) if chunks.exists() else {})


def read_json(file: Path) -> Any:
    try:
        return json.loads(_read(file).decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise _malformed(file, error) from error


def _find_graph(source: Path) -> Path:
    """The user may name either file, the folder, or the folder above a lone workspace."""
    if source.suffix == ".graphml" and source.is_file():
        return source
    own = (source.parent if source.name == CHUNKS else source) / GRAPH
    found = [own] if own.exists() else sorted(source.glob(f"*/{GRAPH}"))
    if len(found) > 1:
        raise MemlensError("convert.several_stores", paths=[str(file.parent) for file in found])
    if not found:
        raise MemlensError("convert.no_store", path=source, file=GRAPH)
    return found[0]


def _read(file: Path) -> bytes:
    try:
        if not file.is_file():
            raise MemlensError("convert.not_a_file", path=file)
        return file.read_bytes()
    except OSError as error:
        raise MemlensError("convert.cannot_open", path=file, cause=error.strerror) from error


def _malformed(file: Path, cause: object) -> MemlensError:
    return MemlensError("convert.malformed", path=file, cause=str(cause))


def _read_graph(file: Path) -> tuple[dict[str, Item], dict[frozenset[str], Item]]:
    try:
        root = ElementTree.fromstring(_read(file))
    except DefusedXmlException as error:
        raise MemlensError("convert.xml_entities", path=file) from error
    except (ParseError, ValueError, LookupError) as error:
        raise _malformed(file, error) from error
    if root.find("{*}graph") is None:
        raise MemlensError("convert.not_graphml", path=file)
    keys = {key.get("id", ""): key.get("attr.name", "") for key in root.iterfind("{*}key")}

    def item(element: Element, *attributes: str) -> Item:
        for attribute in attributes:
            if not element.get(attribute, "").strip():
                tag = element.tag.rpartition("}")[2]
                raise MemlensError("convert.missing_attribute", path=file, tag=tag, name=attribute)
        data = {d.get("key", ""): d.text or "" for d in element.iterfind("{*}data")}
        names = tuple(element.attrib[attribute] for attribute in attributes)
        return Item(names, {keys.get(key) or key: value for key, value in data.items()})

    nodes: dict[str, Item] = {}
    edges: dict[frozenset[str], Item] = {}
    for element in root.iterfind("{*}graph/{*}node"):
        node = item(element, "id")
        nodes[node.names[0]] = _joined(nodes.get(node.names[0]), node)
    for element in root.iterfind("{*}graph/{*}edge"):
        edge = item(element, "source", "target")
        edges[frozenset(edge.names)] = _joined(edges.get(frozenset(edge.names)), edge)
        for name in edge.names:
            nodes.setdefault(name, Item((name,), {}))
    return nodes, edges


def _joined(first: Item | None, second: Item) -> Item:
    """LightRAG never repeats a node or a pair, but a file that another tool saved may."""
    if first is None:
        return second
    shared = {
        k: f"{v}{SEPARATOR}{second.data[k]}" for k, v in first.data.items() if k in second.data
    }
    return Item(first.names, {**second.data, **first.data, **shared})


def _read_chunks(file: Path) -> dict[str, StoredChunk]:
    table = read_json(file)
    if not isinstance(table, dict):
        raise MemlensError("convert.not_chunks", path=file)
    chunks = {}
    for chunk_id, row in table.items():
        if not isinstance(row, dict) or not isinstance(row.get("content"), str):
            raise MemlensError("convert.no_content", path=file, id=chunk_id)
        path, document, label = (
            str(row.get(key) or "") for key in ("file_path", "full_doc_id", "source_id")
        )
        order = row.get("chunk_order_index")
        chunks[chunk_id] = StoredChunk(
            chunk_id,
            row["content"],
            "" if path in _PLACEHOLDERS else path,
            "" if document == label else document,
            order if isinstance(order, int) else 0,
            label,
        )
    return chunks
