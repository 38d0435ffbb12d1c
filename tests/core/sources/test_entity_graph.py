import json

import pytest

from memlens_core.index.index import parse

NOTES = """---
entities:
  - {id: entity:kiln, name: Kiln, type: tool}
  - {id: entity:glaze, name: Glaze, type: concept}
chunks:
  - {id: craft:glaze, context: Mixing, entities: [entity:glaze]}
---
<Chunk id="craft:glaze">
Sieve it twice.
</Chunk>
"""
GRAPH = {
    "meta": {"input": "profiles.json"},
    "nodes": [{"id": "entity:kiln", "name": "Kiln", "aliases": ["oven🔥"], "mention_count": 1}],
    "edges": [{"source": "entity:kiln", "target": "entity:glaze", "score": 0.9}],
}


@pytest.mark.parametrize("path", ["entity-graph.json", "memory/built/entity-graph.json"])
def test_an_edge_leads_a_search_to_its_neighbour_and_to_its_line(bench_of, path):
    text = json.dumps(GRAPH, indent="\t")
    bench = bench_of({"memory/notes.md": NOTES, path: text})
    pack = bench.search("kiln")
    (reached,) = pack.expanded_entities
    (edge,) = pack.relations
    assert (reached.entity.name, edge.type, edge.score) == ("Glaze", "SIMILAR", 0.9)
    assert edge.span.path == path and '"source"' in text.split("\n")[edge.span.line]
    assert "Sieve it twice." in bench.prompt("kiln").rendered
    assert bench.check() == []


def test_the_markdown_leads_and_a_node_adds_to_it(bench_of):
    bench = bench_of({"notes.md": NOTES, "entity-graph.json": json.dumps(GRAPH)})
    for kiln in bench.graph.called("Kiln"), bench.graph.declared()["entity:kiln"]:
        assert (kiln.span.path, kiln.type, kiln.aliases) == ("notes.md", "tool", ("oven🔥",))


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        ('{"edges": [\n{"source": "a",}]}', "read.bad_json", 2),
        ("[" * 100_000, "read.bad_json", 1),
        ('{"links": []}', "read.no_edges", 1),
        ('{"edges": [\n{"source": "a"}]}', "read.missing_field", 2),
        ('{"nodes": [7], "edges": []}', "read.missing_field", 1),
    ],
    ids=["comma", "deep", "other", "no target", "no id"],
)
def test_what_cannot_be_used_is_reported(text, code, line):
    (fault,) = parse("entity-graph.json", text.encode()).faults
    assert (fault.message.code, fault.locations[0].line) == (code, line)
