"""What LightRAG cannot hold, and what it was given, so that its changes can be told later."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from typing import Any

from memlens_core.convert.lightrag.store import Store, read_json
from memlens_core.convert.pages import Block, Page
from memlens_core.model import MemlensError
from memlens_core.sources.schema import digest

SIDECAR = "memlens_sidecar.json"
LABEL = "memlens:"
"""Starts the label of each exported chunk."""
_FORMAT = 1


@dataclass(frozen=True, slots=True)
class SentNode:
    name: str
    type: str
    description: str
    chunks: list[str]


@dataclass(frozen=True, slots=True)
class SentEdge:
    ids: list[str]
    keywords: list[str]
    description: str


@dataclass(frozen=True, slots=True)
class Sidecar:
    entities: dict[str, SentNode]
    """By CtxFST id."""
    edges: list[SentEdge]
    pages: list[Page]
    texts: dict[str, str]
    """Each file as it was written, by path."""

    def dump(self) -> str:
        content = {"format": _FORMAT} | asdict(self)
        return as_json(content | {"checksum": _checksum(content)})


def as_json(content: Any) -> str:
    return json.dumps(content, ensure_ascii=False, indent=1) + "\n"


def _checksum(content: Any) -> str:
    return digest(json.dumps(content, sort_keys=True), 64)


def read_sidecar(store: Store) -> Sidecar | None:
    """From beside the graph, or from the working folder above a LightRAG workspace."""
    places = store.folder / SIDECAR, store.folder.parent / SIDECAR
    exported = any(chunk.label.startswith(LABEL) for chunk in store.chunks.values())
    file = next((place for place in places[: 1 + exported] if place.exists()), None)
    if file is None:
        return None
    content = read_json(file)
    if isinstance(content, dict) and content.get("format", _FORMAT) != _FORMAT:
        raise MemlensError("convert.sidecar_newer", path=file)
    if not isinstance(content, dict) or content.pop("checksum", None) != _checksum(content):
        raise MemlensError("convert.sidecar_damaged", path=file)
    return Sidecar(
        {entity_id: SentNode(**node) for entity_id, node in content["entities"].items()},
        [SentEdge(**edge) for edge in content["edges"]],
        [Page(**page | {"body": [Block(**b) for b in page["body"]]}) for page in content["pages"]],
        content["texts"],
    )
