"""The `entity-graph.json` that CtxFST's own scripts build: nodes, and scored edges between them."""

import json
import re

from memlens_core.model import Document, Span, fault
from memlens_core.sources import yaml_tree
from memlens_core.sources.ctxfst import Declarations
from memlens_core.sources.front_matter import Node
from memlens_core.text import split_lines

_NODE_KEYS = ("id", "name", "type", "aliases", "description")
_SURROGATES = re.compile(r"\\\\|(?:\\u[dD][89a-fA-F][0-9a-fA-F]{2})+")


def read_entity_graph(path: str, text: str) -> Document:
    try:
        graph = json.loads(text)
    except (ValueError, RecursionError) as error:
        at = Span.at(path, getattr(error, "lineno", 1))
        broken = fault(at, "error", "read.bad_json", cause=getattr(error, "msg", str(error)))
        return Document(path, "graph", text, faults=(broken,))
    if not isinstance(graph, dict) or not isinstance(graph.get("edges"), list):
        other = fault(Span.at(path, 1), "warning", "read.no_edges")
        return Document(path, "graph", text, faults=(other,))
    # JSON is YAML, whose reader knows lines, but for tabs and for characters escaped in halves.
    as_yaml = _SURROGATES.sub(_whole, text).replace("\t", " ")
    root, faults = yaml_tree.parse(path, split_lines(as_yaml), "error", first=1)
    found = Declarations(path)
    for node in root.get("nodes").items:
        node.value = {key: node.fields[key] for key in _NODE_KEYS if key in node.fields}
        found.read_entity(node, "nodes")
    for edge in root.get("edges").items:
        edge.fields.setdefault("type", Node("SIMILAR", edge.line, edge.line))
        found.read_relation(edge, "edges")
    declared = tuple(found.entities), tuple(found.relations)
    return Document(path, "graph", text, None, {}, (), *declared, (), (*faults, *found.faults))


def _whole(escapes: re.Match[str]) -> str:
    return escapes[0] if escapes[0] == "\\\\" else json.loads(f'"{escapes[0]}"')
